from pleach import pleachify
from setuptools import setup

setup(ext_modules=pleachify(["src/hedge"]))
