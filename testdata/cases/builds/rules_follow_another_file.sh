# A rule on @origin sees a change to a module that is no part of the build.
touch pyproject.toml
cat > rules.yml <<'END'
rules:
  - {id: known, match: "p:Call[@origin = 'math.floor']", replace: '"replaced"'}
END
echo 'from math import floor as pick' > choice.py
printf 'from choice import pick\nprint(pick(1.5))\n' > app.py
built() { "$PLEACH" build --python "$PYTHON" --rules rules.yml -o out app.py && PYTHONPATH=out:. "$PYTHON" -P -c 'import app'; }
test "$(built | tail -1)" = replaced
echo 'from math import ceil as pick' > choice.py
test "$(built | tail -1)" = 2
