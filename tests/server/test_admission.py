"""Who gets room for a body, working memory and a turn, and in what order."""

import asyncio
import random
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from youden.errors import Abandoned, Saturated
from youden.limits import MIB
from youden.server.admission import ticket as timing
from youden.server.admission import turns
from youden.server.admission.gate import Gate
from youden.server.admission.rooms import Place, Room
from youden.server.admission.ticket import Ticket
from youden.server.transfer import TAKER, Upload
from youden.settings import Settings


async def enter(room, size):
    place = Place(total=size)
    await room.grow(place, size)
    return place


def working(gate, *sizes):
    """A ticket at work for each size, with that many MiB."""
    tickets = [Ticket(gate) for _ in sizes]
    for ticket, size in zip(tickets, sizes, strict=True):
        ticket.start_work()
        ticket.reserve(size * MIB)
    return tickets


def test_only_a_lone_upload_skips_messages_and_not_for_long():
    """Otherwise nothing pauses the reads, and a crowd of uploads starves every other call."""

    async def taken(others):
        gate, state, count = Gate(Settings()), {}, 0
        for _ in range(others):
            await Ticket(gate).admit(40 * MIB)

        async def receive():
            nonlocal count
            while state[TAKER](bytes(MIB)):
                count += 1
            return {"type": "http.request", "body": b"end"}

        body = await Upload(Ticket(gate), gate.settings).read({"state": state}, receive, 40 * MIB)
        assert (body.to_pybytes(), state) == (bytes(count * MIB) + b"end", {})
        return count

    assert [asyncio.run(taken(others)) for others in (0, 1)] == [4, 0]


def test_bodies_wait_for_room_and_then_are_refused():
    async def scenario():
        room = Room(100, most_waiting=2, patience=0.2)
        first = await enter(room, 80)
        large, medium = (asyncio.create_task(enter(room, size)) for size in (500, 30))
        await asyncio.sleep(0)
        with pytest.raises(Saturated):
            await enter(room, 30)
        room.shrink(await enter(room, 20), 0)  # what fits does not wait behind them
        room.shrink(first, 0)
        with pytest.raises(Saturated):
            await medium
        room.shrink(await large, 0)
        return room.used

    assert asyncio.run(scenario()) == 0


@pytest.mark.parametrize("seed", range(5))
def test_slow_uploads_all_finish_and_never_overfill_the_room(seed):
    generator, room = random.Random(seed), Room(100, most_waiting=50, patience=30)

    async def upload(size):
        place = await enter(room, size)
        room.shrink(place, 0)
        for arrived in range(1, size + 1):
            for _ in range(generator.randrange(3)):
                await asyncio.sleep(0)
            await room.grow(place, arrived)
            assert room.used <= room.size
        room.shrink(place, 0)

    async def scenario():
        await asyncio.gather(*(upload(generator.randint(10, 100)) for _ in range(20)))

    asyncio.run(scenario())
    assert room.used == 0


def test_of_two_chunked_bodies_that_outgrow_the_room_one_gives_way():
    async def outgrow(room, place):
        place.total = 80
        try:
            await room.grow(place, 80)
        finally:
            room.shrink(place, 0)

    async def scenario():
        room = Room(100, most_waiting=2, patience=600)
        places = [await enter(room, 40), await enter(room, 40)]
        return await asyncio.gather(*(outgrow(room, p) for p in places), return_exceptions=True)

    assert [type(outcome) for outcome in asyncio.run(scenario())] == [type(None), Saturated]


def test_a_large_body_waits_while_work_has_the_memory():
    async def scenario():
        gate = Gate(Settings(memory_limit="1GiB"))
        [work] = working(gate, gate.capacity.ceiling // MIB - 20)
        body = asyncio.create_task(Ticket(gate).admit(100 * MIB))
        await Ticket(gate).admit(2 * MIB)
        await asyncio.sleep(0.01)
        assert not body.done()
        work.finish_work(0)
        work.release()
        await body

    asyncio.run(scenario())


def test_large_work_waits_for_memory_while_modest_work_does_not():
    gate = Gate(Settings(memory_budget="300MiB", memory_limit="4GiB"))
    first, second, third = working(gate, 500, 0, 0)  # alone, so it may pass the budget
    with ThreadPoolExecutor() as threads:
        waiting = threads.submit(second.reserve, 200 * MIB)
        light, figure = working(gate, 1, 48)
        time.sleep(0.1)
        assert not waiting.done()
        first.finish_work(0)
        waiting.result(5)
        waiting = threads.submit(third.reserve, 200 * MIB)
        third.abandon()
        with pytest.raises(Abandoned):
            waiting.result(5)
    for ticket in (second, third, light, figure):
        ticket.finish_work(0)
        ticket.release()
    assert gate.memory.used == 0


def test_modest_work_never_passes_the_memory_limit():
    gate = Gate(Settings(memory_limit="1GiB", queue_seconds=0.05))
    working(gate, gate.capacity.ceiling // MIB - 20)
    with pytest.raises(Saturated):
        working(gate, 48)


def test_light_work_counts_where_memory_is_scarce():
    gate = Gate(Settings(memory_limit="512MiB"))
    working(gate, 7)
    assert gate.memory.used == 7 * MIB


def test_of_two_that_wait_for_each_other_one_gives_way():
    gate = Gate(Settings(memory_limit="1GiB", queue_seconds=600))

    def grow(ticket):
        try:
            ticket.reserve(200 * MIB)
        finally:
            ticket.finish_work(0)

    with ThreadPoolExecutor() as threads:
        outcomes = [threads.submit(grow, ticket) for ticket in working(gate, 200, 200)]
        assert {type(outcome.exception(30)) for outcome in outcomes} == {type(None), Saturated}


@pytest.mark.parametrize("size", [40, 200])
def test_long_work_leaves_its_lane_to_the_next(monkeypatch, size):
    monkeypatch.setattr(timing, "SHORT_SECONDS", 0)
    monkeypatch.setattr(timing, "LANE_SECONDS", 0.2)
    monkeypatch.setattr(turns, "PAUSE_SECONDS", 0)
    gate = Gate(Settings(memory_limit="8GiB", queue_seconds=0))
    first, *_ = working(gate, *[size] * gate.capacity.lanes)
    with pytest.raises(Saturated):
        working(gate, size)
    time.sleep(0.2)
    monkeypatch.setattr(turns, "LONGEST_WAIT_SECONDS", 0)
    first.checkpoint()
    working(gate, size)


def test_a_crowd_is_served_within_the_limit_and_leaves_nothing_held():
    gate, generator = Gate(Settings(memory_limit="1GiB", queue_seconds=60)), random.Random(0)
    plans = [generator.choice([(50,), (40, 40, 40), (20, 200), (300,)]) for _ in range(48)]

    def work(steps):
        [ticket] = working(gate, 0)
        try:
            for size in steps:
                ticket.reserve(size * MIB)
                assert gate.memory.used <= gate.capacity.ceiling
                time.sleep(0.002)
        finally:
            ticket.finish_work(0)

    with ThreadPoolExecutor(len(plans)) as threads:
        list(threads.map(work, plans))
    assert gate.memory.used == 0


def test_long_work_stands_still_for_short_work(monkeypatch):
    monkeypatch.setattr(turns, "PAUSE_SECONDS", 30)
    shared = turns.Turns(2)
    shared.begin("short")
    long = threading.Thread(target=shared.give_way, args=["long"])
    long.start()
    long.join(0.1)
    assert long.is_alive()
    shared.end("short")
    long.join(10)
    assert not long.is_alive()
