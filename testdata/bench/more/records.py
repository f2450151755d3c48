"""Group and rank orders: dataclasses, dicts of lists, sorting by key and formatting."""

import sys
from collections import Counter, defaultdict
from dataclasses import dataclass

N = 30
REGIONS = ["north", "south", "east", "west"]


@dataclass
class Order:
    number: int
    customer: str
    region: str
    quantity: int
    price: float

    @property
    def total(self):
        return self.quantity * self.price


def make_lines(count, seed):
    lines = []
    for number in range(count):
        seed = seed * 48271 % 2147483647
        lines.append(f"{number},customer-{seed % 300},{REGIONS[seed % 4]},{1 + seed % 9},{seed % 5000}")
    return lines


def parse(line):
    number, customer, region, quantity, cents = line.split(",")
    return Order(int(number), customer, region, int(quantity), int(cents) / 100)


def report(orders):
    by_customer = defaultdict(list)
    regions = Counter()
    for order in orders:
        by_customer[order.customer].append(order)
        regions[order.region] += order.quantity
    rows = []
    for customer, own in by_customer.items():
        own.sort(key=lambda order: order.total)
        spent = 0.0
        for order in own:
            spent += order.total
        large = [order.number for order in own if order.quantity > 5]
        rows.append({"customer": customer, "spent": spent, "large": len(large), "best": own[-1].number})
    rows.sort(key=lambda row: (-row["spent"], row["customer"]))
    lines = [f"{row['customer']:<14} {row['spent']:10.2f} {row['large']:3d}" for row in rows]
    return lines, dict(regions)


def main(n):
    checksum = 0
    for turn in range(n):
        lines, regions = report([parse(line) for line in make_lines(10000, turn + 1)])
        checksum = (checksum * 31 + sum(len(line.strip()) for line in lines) + regions["east"]) % 1000000007
    return checksum


if __name__ == "__main__":
    print(main(int(sys.argv[1]) if len(sys.argv) > 1 else N))
