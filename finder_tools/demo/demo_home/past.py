"""Gives the recorder the sensors' past, as if it had been running all along."""

import json
from dataclasses import dataclass

import numpy as np
from homeassistant.components.recorder.core import Recorder
from homeassistant.components.recorder.db_schema import (
    StateAttributes,
    States,
    StatesMeta,
    Statistics,
    StatisticsShortTerm,
)
from homeassistant.components.recorder.models import (
    StatisticData,
    StatisticMeanType,
    StatisticMetaData,
)
from homeassistant.components.recorder.tasks import RecorderTask
from homeassistant.helpers.recorder import session_scope
from homeassistant.util.dt import utc_from_timestamp
from numpy.typing import NDArray
from sqlalchemy import insert, select

from .script import Part

_HOUR_S = 3600
_SHORT_TERM_S = 300


@dataclass(slots=True)
class RecordPast(RecorderTask):
    """Runs in the recorder's own thread, so that nothing else writes meanwhile."""

    parts: list[Part]
    earlier: dict[str, NDArray[np.float64]]
    now: float

    def run(self, instance: Recorder) -> None:
        """Record each sensor that the recorder has not met."""
        with session_scope(session=instance.get_session()) as session:
            known = set(session.scalars(select(StatesMeta.entity_id)))
            new = [part for part in self.parts if part.entity_id not in known]
            for part in new:
                meta = StatesMeta(entity_id=part.entity_id)
                off, on = (
                    StateAttributes(shared_attrs=json.dumps(part.state(it)[1])) for it in (0, 1)
                )
                session.add_all([meta, off, on])
                session.flush()
                past = part.times < self.now
                rows = [
                    {
                        "metadata_id": meta.metadata_id,
                        "attributes_id": (on if value else off).attributes_id,
                        "state": part.state(value)[0],
                        "last_updated_ts": time,
                    }
                    for time, value in np.stack([part.times, part.values], 1)[past].tolist()
                ]
                if rows:
                    session.connection().execute(insert(States), rows)
            instance.states_manager.load_from_db(session)
        for part in new:
            if part.entity_id in self.earlier:
                self._insert_hours(instance, part.entity_id, part.unit, part)
                # The Energy settings make this sensor, which starts from zero.
                if (cost := f"{part.entity_id}_cost") in self.earlier:
                    self._insert_hours(instance, cost, instance.hass.config.currency, None)
            elif part.is_counter:
                self._import_sums(instance, part)

    def _insert_hours(
        self, instance: Recorder, statistic: str, unit: str | None, part: Part | None
    ) -> None:
        """Write years of rows at once. The recorder's own import takes them one by one."""
        hours = self.earlier[statistic].T.tolist()
        has_sum = part is None or part.is_counter
        columns = ("start_ts", "sum") if has_sum else ("start_ts", "mean", "min", "max")
        metadata = _metadata(statistic, unit, part.device_class if part else None)
        with session_scope(session=instance.get_session()) as session:
            _, number = instance.statistics_meta_manager.update_or_add(session, metadata, {})
            rows = [dict(zip(columns, it, strict=True), metadata_id=number) for it in hours]
            session.connection().execute(insert(Statistics), rows)
            if has_sum:
                end = hours[-1][0] + _HOUR_S
                last = {"start_ts": end - _SHORT_TERM_S, "state": part.at(end) if part else 0.0}
                session.connection().execute(insert(StatisticsShortTerm), [rows[-1] | last])

    def _import_sums(self, instance: Recorder, part: Part) -> None:
        metadata = _metadata(part.entity_id, part.unit, part.device_class)
        # The live sum carries on from the last five-minute row, and from zero if there is none.
        for table, period_s, since in (
            (Statistics, _HOUR_S, part.times[0]),
            (StatisticsShortTerm, _SHORT_TERM_S, self.now - _HOUR_S),
        ):
            starts = range(int(since // period_s * period_s), int(self.now) - period_s, period_s)
            rows = [
                StatisticData(start=utc_from_timestamp(start), state=kwh, sum=kwh)
                for start in starts
                if (kwh := part.at(start + period_s)) is not None
            ]
            instance.async_import_statistics(metadata, rows, table)


def _metadata(statistic: str, unit: str | None, unit_class: str | None) -> StatisticMetaData:
    has_sum = unit_class != "power"
    return StatisticMetaData(
        source="recorder",
        statistic_id=statistic,
        name=None,
        has_sum=has_sum,
        mean_type=StatisticMeanType.NONE if has_sum else StatisticMeanType.ARITHMETIC,
        unit_class=unit_class,
        unit_of_measurement=unit,
    )
