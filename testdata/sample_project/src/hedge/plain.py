def rate(year):
    return 40 // (year + 1)
