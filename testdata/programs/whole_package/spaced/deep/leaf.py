def root_name():
    from ... import __name__ as name

    return name
