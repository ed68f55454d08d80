"""Keeps track of where each load is measured: on which plug, or in the mains."""

import math
from dataclasses import dataclass

from .loads import Loads
from .report_handler import ReportHandler
from .reports import EventType, Moved, Noticed, Run
from .runs.rejoin import rejoin
from .runs.tracker import RunTracker
from .state import Plug, State, is_plug_load, plug_load
from .units import HOUR_S

# Wi-Fi and Zigbee drop-outs are over well within this. After it, the plug has been taken away.
_GONE_S = 6 * HOUR_S


@dataclass(slots=True)
class Placement:
    """Moves loads between plugs and the mains."""

    state: State
    loads: Loads
    reports: ReportHandler

    def add_plug(self, sensor: str) -> None:
        """Start on a plug that has not been seen before."""
        state, load = self.state, plug_load(sensor)
        if state.plug_of(load) or state.owner(load):
            load = plug_load(sensor, state.now)
        # Its bins must line up with those of the other plugs.
        self.reports.book_plugs()
        state.plugs[sensor] = Plug(load, RunTracker(load))
        state.stays[load] = [(0.0, sensor)]
        state.recogniser.assign(sensor, load)

    def review(self) -> None:
        """Act on what has become of each plug."""
        state = self.state
        kinds = state.kinds_by_load()
        for sensor, plug in list(state.plugs.items()):
            if sensor in state.absent:
                if plug.load not in kinds:
                    del state.plugs[sensor], state.absent[sensor]
                    state.recogniser.drop(sensor)
                    continue
                self._hand_to_mains(plug, state.absent[sensor])
            elif not plug.energy.available and state.now - state.sources[sensor].since >= _GONE_S:
                self._hand_to_mains(plug, state.sources[sensor].since)
            self._question(sensor, plug, confirmed=plug.load in kinds)
            self._set_style(sensor, kinds.get(plug.load))
        self.reports.file()

    def teach(self, load: str, kind: str | None) -> None:
        """Tell the learners what a load is, or that they should forget it."""
        state, mains = self.state, self.state.mains
        if kind:
            state.runs[load] = rejoin(state.runs.get(load, []), self.loads.style(kind))
        if not is_plug_load(load):
            if mains:
                mains.teach(load, kind)
            return
        state.recogniser.teach(load, kind)
        if sensor := state.plug_of(load):
            self._set_style(sensor, kind)
        if mains and kind and mains.lend(load, kind):
            state.lent = [*(lent for lent in state.lent if lent != load), load]
        elif load in state.lent and (mains or kind is None):
            self.take_back(load, state.now)
            if mains:
                mains.unlend(load)
            state.lent.remove(load)

    def take_back(self, load: str, since: float) -> None:
        """Stop following a load in the mains, because a plug measures it again."""
        state = self.state
        if load in state.followed:
            if state.mains:
                state.mains.unfollow(load, since, self.reports.inbox)
            self.reports.file()
            state.followed.remove(load)
            self.cancel_run(load)

    def replace(self, sensor: str, load: str, since: float) -> None:
        """Put another load on a plug, along with the energy that the plug has measured since."""
        state, plug, inbox = self.state, self.state.plugs[sensor], self.reports.inbox
        if elsewhere := state.plug_of(load):
            change = state.recogniser.change(elsewhere)
            left = change.since if change else since
            self._swap(elsewhere, plug_load(elsewhere, left), left)
        self.take_back(load, since)
        before = plug.load
        self._swap(sensor, load, since)
        if state.mains and before in state.lent and before not in state.followed:
            state.followed.append(before)
            state.mains.follow(before, since, inbox)
        self.reports.file()

    def give_back(self, load: str) -> None:
        """Return a deleted load's plug to the appliance that it displaced, as if it never had.

        It is not given back if the plug has since shown that it really feeds something else.
        """
        state = self.state
        if (sensor := state.plug_of(load)) is None or not state.stays.get(load):
            return
        since, kinds = state.stays[load][-1][0], state.kinds_by_load()
        earlier = [
            (stay, other)
            for other, stays in state.stays.items()
            for stay in stays
            if other != load and stay[1] == sensor and stay[0] <= since
        ]
        stay, before = max(earlier, default=(None, ""))
        if before not in kinds or state.stays[before][-1] != stay:
            return
        verdict = state.recogniser.verdict(sensor)
        if not verdict.ready or kinds[before] in (it.kind for it in verdict.candidates):
            self.replace(sensor, before, since)
            self.teach(before, kinds[before])

    def cancel_run(self, load: str) -> None:
        """Close a load's announced run, which nothing is measuring any more."""
        state = self.state
        if (owner := state.owner(load)) and load in state.appliances[
            owner
        ].announcer.announced.open:
            run = Run(state.now, state.now, 0.0)
            self.reports.inbox.append(Noticed(load, EventType.CANCELLED, state.now, run))
            self.reports.file()

    def end_run(self, plug: Plug) -> None:
        """Settle what a plug has seen of a run, because it will see no more."""
        plug.tracker.close(self.state.now, self.reports.inbox)
        self.reports.file()
        if plug.load not in self.state.followed:
            self.cancel_run(plug.load)

    def _swap(self, sensor: str, load: str, since: float) -> None:
        state, plug, inbox = self.state, self.state.plugs[sensor], self.reports.inbox
        self.reports.book_plugs()
        self.cancel_run(plug.load)
        if state.recogniser.change(sensor):
            state.recogniser.accept_change(sensor, load)
        else:
            state.recogniser.drop(sensor)
            state.recogniser.assign(sensor, load)
        plug.tracker.close(state.now, inbox)
        inbox.append(Moved(plug.load, load, since, math.inf))
        self.reports.file()
        state.stays.setdefault(load, []).append((since, sensor))
        plug.load, plug.tracker, plug.question = load, RunTracker(load), None
        power_w = state.plug_power_w(sensor)
        plug.tracker.update(state.now, power_w, inbox)
        state.recogniser.profile(sensor).update(state.now, power_w)

    def _hand_to_mains(self, plug: Plug, since: float) -> None:
        state = self.state
        if state.mains and plug.load in state.lent and plug.load not in state.followed:
            self.end_run(plug)
            state.followed.append(plug.load)
            state.mains.follow(plug.load, since, self.reports.inbox)

    def _set_style(self, sensor: str, kind: str | None) -> None:
        style, idle_w = self.loads.plug_style(sensor, kind), self.loads.idle_w(kind)
        self.state.plugs[sensor].tracker.set_style(style, idle_w, self.state.now)

    def _question(self, sensor: str, plug: Plug, *, confirmed: bool) -> None:
        """Ask about a change that touches a confirmed appliance, and just accept any other."""
        change = self.state.recogniser.change(sensor)
        if change is None:
            plug.question = None
        elif confirmed or (change.load and self.state.owner(change.load)):
            if plug.question is None:
                plug.question = plug_load(sensor, change.since)
        else:
            self.replace(sensor, plug_load(sensor, change.since), change.since)
