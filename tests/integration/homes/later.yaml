# These ten were written down after the rules, and were first tried without a change to those.

solarlog_with_a_battery_and_no_grid_sensor:
  _: [solar, battery]
  solarlog/SolarLog:
    power_ac: solar
    power_dc: 1.04*solar
    consumption_ac: house
    total_power: 9800
    power_available: export
    alternator_loss: 0.04*solar
    charging_power: charge
    discharging_power: discharge
    yield_total: kWh solar.stat_energy_from
  solarlog/Inverter 1: {_: {via: SolarLog}, current_power|Power: solar}

iskra_meter_and_an_aurora:
  _: [solar]
  iskra/WM3-6:
    total_active_power: grid
    phase1_power: grid1 PHASE
    phase2_power: grid2 PHASE
    phase3_power: grid3 PHASE
    non_resettable_counter_1|Non Resettable counter 1: kWh grid.stat_energy_from
  aurora_abb_powerone/Solar Inverter:
    power_output: solar
    power_in_1: 0.52*solar diagnostic
    total_energy: kWh solar.stat_energy_from

bitvis_and_a_mobile_charger:
  bitvis/Power Hub:
    power_active_import: import kW
    power_active_export: export kW
    energy_active_import: kWh grid.stat_energy_from
  nrgkick/NRGkick:
    _: {switches: 1}
    total_active_power: car PLUG
    l1_active_power: 0.3333*car
    l2_active_power: 0.3333*car
    l3_active_power: 0.3333*car
    peak_power: 6900 diagnostic
    total_charged_energy: kWh device.stat_consumption

tuya_three_phase_meter_and_a_micro_inverter:
  _: [solar]
  tuya/Energy meter:
    _: {system: cloud, switches: 1}
    phase_a_power: grid1 kW PHASE
    phase_b_power: grid2 kW PHASE
    phase_c_power: grid3 kW PHASE
    total_power: grid kW
    total_energy: kWh grid.stat_energy_from
  tuya/Micro inverter:
    _: {system: cloud, switches: 1}
    power: solar
    total_energy: kWh solar.stat_energy_from
  tuya/Washer: {_: {system: cloud, switches: 1}, power: washer PLUG}

refoss_six_channels:
  refoss/EM06:
    power:A1: grid1 PHASE
    power:B1: grid2 PHASE
    power:C1: grid3 PHASE
    power:A2: heat PLUG
    power:B2: dryer PLUG
    this_month_energy:A1: kWh grid.stat_energy_from
    this_month_energy:B1: kWh grid2.stat_energy_from
    this_month_energy:C1: kWh grid3.stat_energy_from

imeon_with_counters_listed:
  _: [solar, battery]
  imeon_inverter/Imeon inverter:
    meter_power: grid
    pv_power_total: solar
    pv_power_1: 0.5*solar
    battery_power: -battery
    output_power_total: house
    input_power_total: grid
    inverter_injection_power_limit: 6000
    energy_grid_consumed: kWh grid.stat_energy_from
    energy_pv: kWh solar.stat_energy_from
    energy_battery_consumed: kWh battery.stat_energy_from
    energy_battery_stored: kWh battery.stat_energy_to

wattwaechter_and_an_indevolt:
  _: [battery]
  wattwaechter/WattWächter Plus:
    active_power: grid
    import_tariff_1: kWh grid.stat_energy_from
    import_tariff_2: kWh grid2.stat_energy_from
  indevolt/SolidFlex:
    meter_power: grid
    ac_output_power: discharge
    ac_input_power: charge
    battery_power: battery
    realtime_power_limit: 800
    total_ac_output_energy: kWh battery.stat_energy_from
    total_ac_input_energy: kWh battery.stat_energy_to

tasmota_reading_head_and_panels_on_a_shelly:
  _: [solar, needs_readings]
  tasmota/Lesekopf:
    sensor_sensor_MT681_Power_cur|MT681 Power cur: grid
    sensor_sensor_MT681_Power_p1|MT681 Power p1: grid1 PHASE
    sensor_sensor_MT681_Power_p2|MT681 Power p2: grid2 PHASE
    sensor_sensor_MT681_Power_p3|MT681 Power p3: grid3 PHASE
    sensor_sensor_MT681_Total_in|MT681 Total in: kWh grid.stat_energy_from
    sensor_sensor_MT681_Total_out|MT681 Total out: kWh grid.stat_energy_to
  shelly/Garage:
    _: {switches: 1}
    switch:0-power|Power: -solar
    switch:0-energy|Energy: kWh solar.stat_energy_from

matter_strip_and_a_shelly_2pm:
  iometer/IOmeter:
    power|Power: grid
    total_consumption: kWh grid.stat_energy_from
  matter/Strip:
    _: {switches: 2}
    1-ElectricalPowerMeasurementWatt-144-8|Power (1): tv PLUG
    2-ElectricalPowerMeasurementWatt-144-8|Power (2): desk PLUG
  shelly/Plus 2PM: {}
  shelly/Washer: {_: {via: Plus 2PM, switches: 1}, switch:0-power|Power: washer PLUG}
  shelly/Dryer: {_: {via: Plus 2PM, switches: 1}, switch:1-power|Power: dryer PLUG}

lektrico_meter_and_charger_unlisted:
  lektrico/3EM 810123:
    _: {model: 3EM}
    power_l1: grid1 PHASE
    power_l2: grid2 PHASE
    power_l3: grid3 PHASE
  lektrico/3P22K 500006: {_: {model: 3P22K}, power|Power: car PLUG}
  daikin/Living room: {compressor_estimated_power_consumption: heat kW PLUG}
