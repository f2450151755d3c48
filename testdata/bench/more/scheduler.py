"""Tasks that pass packets through linked queues, and a cache: objects, methods and exceptions."""

import sys

N = 110000


class Packet:
    __slots__ = ("link", "target", "payload")

    def __init__(self, target, payload):
        self.link = None
        self.target = target
        self.payload = payload


class Queue:
    def __init__(self):
        self.head = self.tail = None
        self.size = 0

    def put(self, packet):
        packet.link = None
        if self.tail is None:
            self.head = packet
        else:
            self.tail.link = packet
        self.tail = packet
        self.size += 1

    def take(self):
        packet = self.head
        self.head = packet.link
        if self.head is None:
            self.tail = None
        self.size -= 1
        return packet

    def is_empty(self):
        return self.size == 0


class Task:
    def __init__(self, system, number):
        self.system = system
        self.number = number
        self.inbox = Queue()
        self.handled = 0

    def step(self):
        if self.inbox.is_empty():
            return False
        self.handled += 1
        self.handle(self.inbox.take())
        return True


class Relay(Task):
    def handle(self, packet):
        packet.target = (self.number + 1 + packet.payload % 2) % len(self.system.tasks)
        self.system.send(packet)


class Mixer(Task):
    def __init__(self, system, number):
        super().__init__(system, number)
        self.state = number

    def handle(self, packet):
        self.state = (self.state * 17 + packet.payload) % 65521
        self.system.send(Packet((self.number + 1) % len(self.system.tasks), self.state))


class Memo(Task):
    def __init__(self, system, number):
        super().__init__(system, number)
        self.known = {}

    def handle(self, packet):
        key = packet.payload % 97
        try:
            packet.payload = self.known[key]
        except KeyError:
            if len(self.known) > 80:
                self.known.clear()
            self.known[key] = packet.payload
        packet.target = 0
        self.system.send(packet)


class System:
    def __init__(self):
        self.tasks = [kind(self, number) for number, kind in enumerate([Relay, Mixer, Relay, Mixer, Mixer, Memo])]
        self.sent = 0

    def send(self, packet):
        self.sent += 1
        self.tasks[packet.target].inbox.put(packet)


def main(n):
    system = System()
    for k in range(12):
        system.send(Packet(k % 6, k))
    busy = 0
    for _ in range(n):
        for task in system.tasks:
            if task.step():
                busy += 1
    return busy, system.sent, [task.handled for task in system.tasks]


if __name__ == "__main__":
    print(main(int(sys.argv[1]) if len(sys.argv) > 1 else N))
