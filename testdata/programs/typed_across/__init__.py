"""Calls that are inlined or made directly across modules, while another module changes what they rely on."""
from . import meddler, orders, upsets, walks

for change in meddler.CHANGES:
    with meddler.undone():
        try:
            print(change.__name__, walks.walk(8, change))
        except (TypeError, NameError) as error:
            print(change.__name__, repr(error), meddler.lines_of(error))
for numbers in ([1, 2, 3], [0.5, 1.5], [1, 2.5, True], [2**62, 2**62], [], ["a"], (4, 5), [float("nan")]):
    for turn in range(300):
        try:
            result = repr(walks.shapes.spread(numbers, 2))
        except (TypeError, IndexError) as error:
            result = repr(error)
    print(numbers, result)

for upset in upsets.DURING_ORDERS:
    with upsets.undone():
        try:
            print(upset.__name__, orders.serve(8, upset))
        except (TypeError, AttributeError, LookupError, NameError) as error:
            print(upset.__name__, repr(error), repr(error.__context__), meddler.lines_of(error))

for stop in upsets.DURING_WAITS:
    with upsets.undone(), upsets.soon(stop):
        print(stop.__name__, orders.wait())

for stop in upsets.DURING_READS:
    orders.ROWS = [[1.0, 2.0], [3.0, 4.0]]
    with upsets.soon(stop):
        try:
            print(stop.__name__, orders.wait_for_rows(orders.ROWS, 1))
        except IndexError as error:
            print(stop.__name__, repr(error), meddler.lines_of(error))
