"""A client for tests to kill or pause: it keeps frames in flight, says so, and ends when its input does."""
import select
import sys

from scenes import Still
from wire import Client


def main(endpoint, name):
    with Client(endpoint, name) as client:
        still = Still(client)
        client.environment()
        client.target(300, 200, handle=still.target)
        frames = [still.submit() for _ in range(client.hello["credit"]["frames"])]
        first = client.wait(frames.pop(0))
        print("drawing", flush=True)
        while not select.select([sys.stdin], [], [], 0)[0]:
            frames.append(still.submit())
            assert (client.wait(frames.pop(0)).color == first.color).all()


if __name__ == "__main__":
    main(*sys.argv[1:])
