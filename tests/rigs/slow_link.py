"""A TCP proxy on loopback with the delay and bandwidth of a distant server."""
import asyncio
import threading
import time


class SlowLink:
    """Connections to `port` reach `target`. `delay` is that of a round trip, in seconds."""

    def __init__(self, target: int, delay: float, bits_per_second: float):
        self.target = target
        self.delay = delay
        self.rate = bits_per_second / 8
        self.loop = asyncio.new_event_loop()

    def __enter__(self) -> "SlowLink":
        self.server = self.loop.run_until_complete(
            asyncio.start_server(self._connect, "127.0.0.1", 0))
        self.port = self.server.sockets[0].getsockname()[1]
        threading.Thread(target=self.loop.run_forever, daemon=True).start()
        return self

    def __exit__(self, *_: object) -> None:
        self.loop.call_soon_threadsafe(self.server.close)

    async def _connect(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        far_reader, far_writer = await asyncio.open_connection("127.0.0.1", self.target)
        await asyncio.gather(self._carry(reader, far_writer), self._carry(far_reader, writer),
                             return_exceptions=True)

    async def _carry(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        in_flight: asyncio.Queue[tuple[float, bytes]] = asyncio.Queue(256)

        async def receive() -> None:
            sent = 0.0
            block = b"start"
            while block:
                block = await reader.read(65536)
                sent = max(sent, time.monotonic()) + len(block) / self.rate
                await in_flight.put((sent + self.delay / 2, block))

        async def deliver() -> None:
            while True:
                due, block = await in_flight.get()
                await asyncio.sleep(due - time.monotonic())
                if not block:
                    return writer.close()
                writer.write(block)
                await writer.drain()

        await asyncio.gather(receive(), deliver())
