"""What the engine makes of a corrected choice of sensors."""

from custom_components.appliance_finder.engine import HOUR_S, Engine, Fault, Home, Role, Sensor

START = 1772409600.0


def test_a_fault_goes_with_the_sensor_that_caused_it(models):
    mains = Sensor("mains", Role.MAINS)
    engine = Engine(Home((mains, Sensor("rating", Role.PLUG))), models)
    engine.feed([(START, "mains", 600.0), (START, "rating", 900.0)])
    engine.advance(START + 4 * HOUR_S)
    assert {fault for fault, _ in engine.faults()} == {Fault.PLUGS_EXCEED_MAINS}
    engine.configure(Home((mains,)))
    assert engine.faults() == set()
