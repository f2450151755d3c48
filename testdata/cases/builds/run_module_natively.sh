# python -m runs a package's module with the source as the program, and leaves no frame of its own.
mkdir shop
touch shop/__init__.py
cat >shop/report.py <<'END'
import os
import sys
import traceback

for name in (__file__, sys.argv[0]):
    print(os.path.basename(name), __name__, [entry.name for entry in traceback.extract_stack()])
END
alike shop python -m shop.report
