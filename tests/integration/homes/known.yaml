# real_homes.py describes this format.

# Smart meters

dsmr:
  dsmr/Electricity Meter: &dsmr
    current_electricity_usage: import kW
    current_electricity_delivery: export kW
    electricity_used_tariff_1: kWh grid.stat_energy_from
    electricity_used_tariff_2: kWh grid2.stat_energy_from
    current_average_demand: 1.2 kW

dsmr_with_a_template_on_one_tariff:
  dsmr/Electricity Meter: *dsmr
  template/: {net|Net power: grid grid.stat_rate}

dsmr_with_phases_and_a_solaredge:
  _: [solar]
  dsmr/Electricity Meter:
    <<: *dsmr
    instantaneous_active_power_l1_positive: import1 kW PHASE
    instantaneous_active_power_l2_positive: import2 kW PHASE
    instantaneous_active_power_l3_positive: import3 kW PHASE
    instantaneous_active_power_l1_negative: export1 kW
    instantaneous_active_power_l2_negative: export2 kW
    instantaneous_active_power_l3_negative: export3 kW
  solaredge/SolarEdge:
    current_power: solar
    lifetime_energy: kWh solar.stat_energy_from

dsmr_reader_without_devices:
  dsmr_reader/:
    current_power_usage: import kW
    current_power_return: export kW
    previous_quarter_hour_peak_usage: 2100 kW no_state_class
    low_tariff_usage: kWh grid.stat_energy_from

homewizard_p1:
  _: [solar]
  homewizard/P1 meter: &p1
    _: {model: Wi-Fi P1 Meter}
    active_power_w|Power: grid
    active_power_phase_w:1: grid1 PHASE
    active_power_phase_w:2: grid2 PHASE
    active_power_phase_w:3: grid3 PHASE
    active_power_average_w: 700 no_state_class
    monthly_power_peak_w: 4100 no_state_class
    active_production_power_w: -grid
    total_energy_import_kwh: kWh grid.stat_energy_from
    total_energy_export_kwh: kWh grid.stat_energy_to
  homewizard/kWh meter: &panels
    _: {model: Wi-Fi kWh Meter 1-phase}
    active_power_w|Power: -solar
    active_production_power_w: solar
    total_energy_export_kwh: kWh solar.stat_energy_from

homewizard_kwh_meter_as_the_grid:
  homewizard/kWh meter:
    _: {model: Wi-Fi kWh Meter 1-phase}
    active_power_w|Power: grid
    active_production_power_w: -grid
    total_energy_import_kwh: kWh grid.stat_energy_from

homewizard_with_a_battery_and_a_socket:
  _: [solar, battery]
  homewizard/P1 meter: *p1
  homewizard/kWh meter: *panels
  homewizard/Plug-In Battery:
    _: {model: Plug-In Battery}
    active_power_w|Power: -battery
    active_production_power_w: battery
    total_energy_export_kwh: kWh battery.stat_energy_from
    total_energy_import_kwh: kWh battery.stat_energy_to
  homewizard/Energy Socket:
    _: {model: Wi-Fi Energy Socket, switches: 1}
    active_power_w|Power: washer PLUG
    active_power_phase_w:1: washer
    active_production_power_w: -washer

tibber_pulse:
  _: [solar]
  tibber/Tibber Pulse Home:
    power: import
    power_production: export
    average_power: 640 no_state_class
    min_power: 210 no_state_class
    max_power: 9000 no_state_class
    last_meter_consumption: kWh grid.stat_energy_from
  zeversolar/Zeversolar Sensor: {pac|Power: solar}

p1_monitor:
  p1_monitor/SmartMeter:
    power_consumption: import
    power_production: export
    energy_consumption_high: kWh grid.stat_energy_from
  p1_monitor/Phases:
    _: {system: SmartMeter}
    power_consumed_phase_l1: import1 PHASE
    power_consumed_phase_l2: import2 PHASE
    power_consumed_phase_l3: import3 PHASE
    power_produced_phase_l1: export1
    power_produced_phase_l2: export2
    power_produced_phase_l3: export3

youless:
  youless/Power meter:
    active_power_w: grid
    active_power_phase_w:1: grid1 PHASE
    active_power_phase_w:2: grid2 PHASE
    active_power_phase_w:3: grid3 PHASE
    average_peak: 900
    month_peak: 4000

rainforest_eagle_unlisted:
  rainforest_eagle/EAGLE-200: &eagle {power_demand: grid kW}

discovergy:
  discovergy/Electricity Hauptstrasse 1:
    total_power: grid
    phase_1_power: grid1 PHASE
    phase_2_power: grid2 PHASE
    phase_3_power: grid3 PHASE
    total_consumption: kWh grid.stat_energy_from

edl21_with_apsystems:
  _: [solar]
  edl21/Smart meter:
    sum_active_instantaneous_power: grid
    l1_active_instantaneous_power: grid1 PHASE
    l2_active_instantaneous_power: grid2 PHASE
    l3_active_instantaneous_power: grid3 PHASE
  apsystems/EZ1: &ez1
    total_power: solar
    total_power_p1: 0.5*solar
    total_power_p2: 0.5*solar

apsystems_without_a_meter:
  _: [solar, no_mains]
  apsystems/EZ1: *ez1

powerfox_and_two_inverters:
  _: [solar]
  powerfox/Poweropti: {power|Power: grid}
  apsystems/EZ1: {total_power: 0.2*solar, total_power_p1: 0.1*solar, total_power_p2: 0.1*solar}
  zeversolar/Zeversolar Sensor: {pac|Power: 0.8*solar}
  pvoutput/My roof: {power_generation: solar}

plugwise_p1:
  plugwise/P1:
    net_electricity_point: grid
    electricity_consumed_peak_point: import
    electricity_consumed_off_peak_point: 0
    electricity_produced_peak_point: export
    electricity_consumed_peak_cumulative: kWh grid.stat_energy_from
  plugwise/Dryer plug:
    _: {switches: 1}
    electricity_consumed: dryer PLUG
    electricity_produced: 0

# Clamps and circuit monitors

shelly_pro_3em:
  shelly/Pro 3EM:
    em:0-total_act_power|Power: grid
    emdata:0-total_act|Energy: kWh grid.stat_energy_from
  shelly/Pro 3EM Phase A: {_: {via: Pro 3EM}, em:0-a_act_power|Power: grid1 PHASE}
  shelly/Pro 3EM Phase B: {_: {via: Pro 3EM}, em:0-b_act_power|Power: grid2 PHASE}
  shelly/Pro 3EM Phase C: {_: {via: Pro 3EM}, em:0-c_act_power|Power: grid3 PHASE}

shelly_pro_3em_with_child_devices_listed_by_phase:
  shelly/Pro 3EM: {em:0-total_act_power|Power: grid}
  shelly/Phase A:
    _: {child_of: Pro 3EM}
    em:0-a_act_power|Power: grid1 PHASE
    emdata:0-a_total_act_energy|Energy: kWh grid.stat_energy_from
  shelly/Phase B:
    _: {child_of: Pro 3EM}
    em:0-b_act_power|Power: grid2 PHASE
    emdata:0-b_total_act_energy|Energy: kWh grid2.stat_energy_from
  shelly/Phase C:
    _: {child_of: Pro 3EM}
    em:0-c_act_power|Power: grid3 PHASE
    emdata:0-c_total_act_energy|Energy: kWh grid3.stat_energy_from

shelly_pro_3em_unlisted:
  shelly/Pro 3EM: {em:0-total_act_power|Power: grid}
  shelly/Pro 3EM Phase A: {_: {via: Pro 3EM}, em:0-a_act_power|Power: grid1 PHASE}
  shelly/Pro 3EM Phase B: {_: {via: Pro 3EM}, em:0-b_act_power|Power: grid2 PHASE}
  shelly/Pro 3EM Phase C: {_: {via: Pro 3EM}, em:0-c_act_power|Power: grid3 PHASE}

shelly_pro_3em_as_a_sub_meter:
  dsmr/Electricity Meter: *dsmr
  shelly/Pro 3EM: {em:0-total_act_power|Power: heat PLUG}
  shelly/Pro 3EM Phase A: {_: {via: Pro 3EM}, em:0-a_act_power|Power: 0.3*heat}
  shelly/Pro 3EM Phase B: {_: {via: Pro 3EM}, em:0-b_act_power|Power: 0.3*heat}
  shelly/Pro 3EM Phase C: {_: {via: Pro 3EM}, em:0-c_act_power|Power: 0.4*heat}

shelly_3em_first_generation:
  shelly/3EM: {_: {switches: 1}}
  shelly/3EM Phase A:
    _: {via: 3EM}
    emeter_0-power|Power: grid1 PHASE
    emeter_0-energy|Energy: kWh grid.stat_energy_from
  shelly/3EM Phase B:
    _: {via: 3EM}
    emeter_1-power|Power: grid2 PHASE
    emeter_1-energy|Energy: kWh grid2.stat_energy_from
  shelly/3EM Phase C:
    _: {via: 3EM}
    emeter_2-power|Power: grid3 PHASE
    emeter_2-energy|Energy: kWh grid3.stat_energy_from

shelly_3em_first_generation_with_a_template_that_nets_its_phases:
  shelly/3EM: {_: {switches: 1}}
  shelly/3EM Phase A: {_: {via: 3EM}, emeter_0-power|Power: grid1 PHASE}
  shelly/3EM Phase B: {_: {via: 3EM}, emeter_1-power|Power: grid2 PHASE}
  shelly/3EM Phase C: {_: {via: 3EM}, emeter_2-power|Power: grid3 PHASE}
  template/: {net|Net energy: kWh grid.stat_energy_from}

shelly_pro_3em_whose_total_power_is_disabled:
  shelly/Pro 3EM: {emdata:0-total_act|Energy: kWh grid.stat_energy_from}
  shelly/Pro 3EM Phase A: {_: {via: Pro 3EM}, em:0-a_act_power|Power: grid1 PHASE}
  shelly/Pro 3EM Phase B: {_: {via: Pro 3EM}, em:0-b_act_power|Power: grid2 PHASE}
  shelly/Pro 3EM Phase C: {_: {via: Pro 3EM}, em:0-c_act_power|Power: grid3 PHASE}

shelly_pro_3em_with_only_one_phase_listed:
  shelly/Pro 3EM: {em:0-total_act_power|Power: grid}
  shelly/Pro 3EM Phase A:
    _: {via: Pro 3EM}
    em:0-a_act_power|Power: grid1 PHASE
    emdata:0-a_total_act_energy|Energy: kWh grid.stat_energy_from
  shelly/Pro 3EM Phase B: {_: {via: Pro 3EM}, em:0-b_act_power|Power: grid2 PHASE}
  shelly/Pro 3EM Phase C: {_: {via: Pro 3EM}, em:0-c_act_power|Power: grid3 PHASE}

shelly_pro_3em_as_three_single_phase_meters_unlisted:
  shelly/Pro 3EM: {}
  shelly/Pro 3EM Energy Meter 0: {_: {via: Pro 3EM}, em1:0-power_em1|Power: grid1 PHASE}
  shelly/Pro 3EM Energy Meter 1: {_: {via: Pro 3EM}, em1:1-power_em1|Power: grid2 PHASE}
  shelly/Pro 3EM Energy Meter 2: {_: {via: Pro 3EM}, em1:2-power_em1|Power: grid3 PHASE}

the_demos_meter:
  _: [solar]
  demo_home/Electricity meter:
    a|Phase A: grid1 PHASE
    b|Phase B: grid2 PHASE
    c|Phase C: grid3 PHASE
    import|Energy: kWh grid.stat_energy_from
    export|Energy: kWh grid.stat_energy_to
  demo_home/Solar inverter: {power|Power: solar, yield|Energy: kWh solar.stat_energy_from}

shelly_em_on_the_grid_and_the_panels:
  _: [solar]
  shelly/Pro EM: {_: {switches: 1}}
  shelly/Pro EM Energy Meter 0:
    _: {via: Pro EM}
    em1:0-power_em1|Power: grid
    em1data:0-total_act_energy|Energy: kWh grid.stat_energy_from
  shelly/Pro EM Energy Meter 1:
    _: {via: Pro EM}
    em1:1-power_em1|Power: -solar
    energy_returned: kWh solar.stat_energy_from

shelly_em_backwards_with_a_circuit:
  shelly/Pro EM: {}
  shelly/Pro EM Energy Meter 0:
    _: {via: Pro EM}
    em1:0-power_em1|Power: -grid grid.config.stat_rate_inverted
  shelly/Pro EM Energy Meter 1: {_: {via: Pro EM}, em1:1-power_em1|Power: heat PLUG}

iotawatt:
  iotawatt/IoTaWatt:
    input-1-Watts|Main_1: grid1 +0.5*grid3 PHASE
    input-2-Watts|Main_2: grid2 +0.5*grid3 PHASE
    input-3-Watts|Dryer: dryer PLUG
    input-4-Watts|Heat pump: heat PLUG
    mains|Mains: grid unregistered
    mains.wh|Mains.wh: kWh unregistered grid.stat_energy_from

iotawatt_with_solar_and_its_own_names:
  _: [solar, needs_readings]
  iotawatt/IoTaWatt:
    input-1-Watts|Red: grid1 +0.5*grid3 PHASE
    input-2-Watts|Black: grid2 +0.5*grid3 PHASE
    input-3-Watts|Solar: solar
    input-4-Watts|Laundry: dryer +washer PLUG
    street|Street: grid unregistered grid.stat_rate
    everything|Everything: house unregistered

sense_with_solar:
  _: [solar]
  sense/Sense 12345:
    active-usage|Energy: house
    active-production|Production: solar
    daily-from_grid|Daily From Grid: kWh grid.stat_energy_from
    daily-production|Daily Production: kWh solar.stat_energy_from
  sense/Other: {_: {via: Sense 12345}, unknown-usage|Power: house -dryer -200}
  sense/Always On: {_: {via: Sense 12345}, always_on-usage|Power: 200}
  sense/Dryer: {_: {via: Sense 12345}, abc123-usage|Power: dryer PLUG}

emonitor_with_the_home_source:
  emonitor/Emonitor 7A2B1C:
    "1|Main panel": house home.stat_rate
    "2|Dryer": dryer PLUG
    "3|Heat pump": heat PLUG
    average:Dryer: 0.1*dryer

esphome_circuits_with_the_home_source:
  _: [solar]
  esphome/Vue:
    sensor-total|Total Power: house home.stat_rate
    sensor-a|Phase A Power: house1 PHASE
    sensor-b|Phase B Power: house2 PHASE
    sensor-c|Phase C Power: house3 PHASE
    sensor-1|Circuit 1 Power: dryer PLUG
    sensor-2|Circuit 2 Power: heat PLUG
    sensor-solar|Solar Power: solar solar.stat_rate
    sensor-balance|Balance Power: house -dryer -heat

egauge:
  _: [solar]
  egauge/egauge123: {}
  egauge/egauge123 Grid: {_: {via: egauge123}, Grid_power|Power: grid}
  egauge/egauge123 Solar: {_: {via: egauge123}, Solar_power|Power: solar}
  egauge/egauge123 Dryer: {_: {via: egauge123}, Dryer_power|Power: dryer PLUG}

iammeter:
  iammeter/IamMeter:
    power_a: grid1 PHASE
    power_b: grid2 PHASE
    power_c: grid3 PHASE
    Power_Net|Power: grid

smappee:
  _: [solar]
  smappee/Home:
    total_power|Home - Total consumption - Active power: house
    alwayson|Home - Always on - Active power: 190
    solar_power|Home - Total production - Active power: solar
    load-7|Home - load - Heat pump: heat PLUG

v2c_unlisted:
  _: [solar]
  v2c/EVSE: {charge_power: car PLUG, house_power: house, fv_power: solar}

# Inverters and batteries

enphase_with_consumption_clamps:
  _: [solar]
  enphase_envoy/Envoy 1234: &envoy
    current_power_production: solar kW
    current_power_consumption: house kW
    lifetime_production: kWh solar.stat_energy_from
    net_consumption: grid kW
    lifetime_net_consumption: kWh grid.stat_energy_from
    lifetime_net_production: kWh grid.stat_energy_to
  enphase_envoy/Inverter 1: {_: {via: Envoy 1234}, "1|": 0.05*solar}
  enphase_envoy/Inverter 2: {_: {via: Envoy 1234}, "2|": 0.05*solar}

enphase_with_a_battery:
  _: [solar, battery]
  enphase_envoy/Envoy 1234: {<<: *envoy, battery_discharge: battery kW}
  enphase_envoy/Encharge 1: {_: {via: Envoy 1234}, real_power_mw|Power: battery}

enphase_without_a_net_clamp:
  _: [solar]
  enphase_envoy/Envoy 1234:
    current_power_production: solar kW
    current_power_consumption: house kW
    lifetime_production: kWh solar.stat_energy_from
    lifetime_consumption: kWh grid.stat_energy_from

powerwall_with_only_counters_listed:
  _: [solar, battery]
  powerwall/MySite:
    site_instant_power: grid kW
    solar_instant_power: solar kW
    battery_instant_power: battery kW
    load_instant_power: house kW
    max_charge_power: 5000
    site_import: kWh grid.stat_energy_from
    solar_export: kWh solar.stat_energy_from
    battery_export: kWh battery.stat_energy_from
    battery_import: kWh battery.stat_energy_to

teslemetry_with_a_car:
  _: [solar, battery]
  teslemetry/Energy Site:
    grid_power: grid kW
    solar_power: solar kW
    battery_power: battery kW
    load_power: house kW
    grid_services_power: 0 kW
  teslemetry/Wall Connector: {_: {via: Energy Site}, wall_connector_power: car kW PLUG}
  teslemetry/Model 3: {_: {system: Energy Site}, charge_state_charger_power: car +away kW}

fronius_hybrid:
  _: [solar, battery]
  fronius/SolarNet:
    power_photovoltaics: solar
    power_grid_import: import
    power_grid_export: export
    power_load_consumed: house
    power_battery_discharge: discharge
    power_battery_charge: charge
  fronius/Gen24:
    _: {via: SolarNet}
    power_ac: solar +battery
    energy_total: kWh solar.stat_energy_from
  fronius/Smart Meter:
    _: {via: SolarNet}
    power_real: grid
    energy_real_consumed: kWh grid.stat_energy_from

sma:
  _: [solar]
  sma/Sunny Boy:
    6100_40263F00_0|SMA Grid Power: solar
    6380_40251E00_0|SMA PV Power A: 1.03*solar
    6100_40463700_0|SMA Metering Power Absorbed: import
    6100_40463600_0|SMA Metering Power Supplied: export
    6400_00260100_0|SMA Total Yield: kWh solar.stat_energy_from

solaredge_modbus_with_a_battery:
  _: [solar, battery]
  solaredge_modbus/SE10K:
    ac_power|Power: solar +battery
    dc_power: 1.02*solar +1.02*battery diagnostic
    ac_energy|Energy: kWh solar.stat_energy_from
  solaredge_modbus/Battery 1: {_: {via: SE10K}, dc_power: -battery}
  dsmr/Electricity Meter: *dsmr

kostal_plenticore:
  _: [solar, battery]
  kostal_plenticore/scb:
    devices:local_Dc_P|scb Solar Power: solar +battery
    devices:local_Grid_P|scb Grid Power: grid
    devices:local_Home_P|scb Home Power: house
    devices:local_HomeGrid_P|scb Home Power from Grid: import
    devices:local:ac_P|scb AC Power: solar +battery
    devices:local:pv1_P|scb DC1 Power: solar
    devices:local:battery_P|scb Battery Power: battery

sunsynk:
  _: [solar, battery]
  sunsynk/Inverter: {solar_power: solar, grid_power: grid, load_power: house}
  sunsynk/Battery: {_: {via: Inverter}, power: battery}

victron_gx:
  _: [solar, battery]
  victron_gx/Cerbo GX:
    system_grid_power_phase:L1: grid1 PHASE
    system_grid_power_phase:L2: grid2 PHASE
    system_grid_power_phase:L3: grid3 PHASE
    system_dc_pv_power: solar
    system_dc_battery_power: -battery
  victron_gx/SmartSolar: {_: {via: Cerbo GX}, solarcharger_yield_power: solar}
  victron_gx/SmartShunt: {_: {via: Cerbo GX}, battery_power: -battery}

growatt_mix:
  _: [solar, battery]
  growatt_server/Plant Total: {total_output_power: solar, total_maximum_output: 6000}
  growatt_server/Mix:
    _: {system: Plant Total}
    mix_load_consumption: house kW
    mix_import_from_grid: import kW
    mix_export_to_grid: export kW
    mix_wattage_pv_1: solar
    mix_battery_charge: charge kW

esphome_inverter:
  _: [solar, battery]
  esphome/Deye:
    sensor-grid|Grid Power: grid
    sensor-pv1|PV1 Power: 0.4*solar
    sensor-pv2|PV2 Power: 0.6*solar
    sensor-battery|Battery Power: battery
    sensor-load|Load Power: house
    sensor-inverter|Inverter Power: solar +battery

battery_with_two_sensors_in_the_settings:
  _: [solar, battery]
  modbus/:
    a|Bezug: import grid.config.stat_rate_from
    b|Lieferung: export grid.config.stat_rate_to
    c|Erzeugung: solar solar.stat_rate
    d|Entladen: discharge battery.config.stat_rate_from
    e|Laden: charge battery.config.stat_rate_to

# Zigbee, Z-Wave, Tasmota and ESPHome

zha_plug_with_two_readings:
  rainforest_eagle/EAGLE-200: *eagle
  zha/Washer plug:
    _: {switches: 1}
    1-2820|Power: washer PLUG
    instantaneous_demand: washer
    summation_delivered: kWh device.stat_consumption

zha_three_phase_meter:
  zha/Meter:
    1-2820|Power: grid1 PHASE
    active_power_ph_b: grid2 PHASE
    active_power_ph_c: grid3 PHASE
    total_active_power: grid
    instantaneous_demand: grid
    summation_delivered: kWh grid.stat_energy_from

zha_three_phase_meter_without_a_total:
  zha/Meter:
    1-2820|Power: grid1 PHASE
    active_power_ph_b: grid2 PHASE
    active_power_ph_c: grid3 PHASE
    summation_delivered: kWh grid.stat_energy_from

zigbee2mqtt:
  mqtt/Zigbee2MQTT Bridge: {}
  mqtt/DIN meter:
    _: {via: Zigbee2MQTT Bridge}
    power_zigbee2mqtt|Power: grid
    power_a_zigbee2mqtt|Power a: grid1 PHASE
    power_b_zigbee2mqtt|Power b: grid2 PHASE
    power_c_zigbee2mqtt|Power c: grid3 PHASE
    energy_zigbee2mqtt|Energy: kWh grid.stat_energy_from
    produced_energy_zigbee2mqtt|Produced energy: kWh grid.stat_energy_to
  mqtt/Double socket:
    _: {via: Zigbee2MQTT Bridge, switches: 2}
    power_l1_zigbee2mqtt|Power l1: washer PLUG
    power_l2_zigbee2mqtt|Power l2: dryer PLUG
  mqtt/TV plug: {_: {via: Zigbee2MQTT Bridge, switches: 1}, power_zigbee2mqtt|Power: tv PLUG}

zigbee2mqtt_two_clamps:
  mqtt/Clamps:
    power_a_zigbee2mqtt|Power a: grid
    power_b_zigbee2mqtt|Power b: heat PLUG
    power_ab_zigbee2mqtt|Power ab: grid +heat
    energy_a_zigbee2mqtt|Energy a: kWh grid.stat_energy_from

zwave:
  zwave_js/Home Energy Meter:
    50-0-value-66049|Electric Consumption [W]: grid
    50-1-value-66049|Electric Consumption [W] (1): grid1 +0.5*grid3 PHASE
    50-2-value-66049|Electric Consumption [W] (2): grid2 +0.5*grid3 PHASE
    50-0-value-65537|Electric Consumption [kWh]: kWh grid.stat_energy_from
  zwave_js/Wall Plug:
    _: {switches: 1}
    49-0-Power|Power: washer PLUG
    50-0-value-66049|Electric Consumption [W]: washer
  zwave_js/Double Switch:
    _: {switches: 2}
    50-0-value-66049|Electric Consumption [W]: tv +desk
    50-1-value-66049|Electric Consumption [W] (1): tv PLUG
    50-2-value-66049|Electric Consumption [W] (2): desk PLUG

tasmota:
  tasmota/Tasmota:
    sensor_sensor_ENERGY_Power_0|ENERGY Power 0: grid1 PHASE
    sensor_sensor_ENERGY_Power_1|ENERGY Power 1: grid2 PHASE
    sensor_sensor_ENERGY_Power_2|ENERGY Power 2: grid3 PHASE
    sensor_sensor_ENERGY_Total|ENERGY Total: kWh grid.stat_energy_from
  tasmota/Washer:
    _: {switches: 1, system: Tasmota}
    sensor_sensor_ENERGY_Power|ENERGY Power: washer PLUG

esphome_slimmelezer:
  _: [solar]
  esphome/Slimmelezer:
    sensor-power_consumed|Power Consumed: import kW
    sensor-power_produced|Power Produced: export kW
    sensor-power_consumed_phase_1|Power Consumed Phase 1: import1 kW PHASE
    sensor-power_consumed_phase_2|Power Consumed Phase 2: import2 kW PHASE
    sensor-power_consumed_phase_3|Power Consumed Phase 3: import3 kW PHASE
    sensor-power_produced_phase_1|Power Produced Phase 1: export1 kW
    sensor-power_produced_phase_2|Power Produced Phase 2: export2 kW
    sensor-power_produced_phase_3|Power Produced Phase 3: export3 kW
    sensor-energy_consumed_tariff_1|Energy Consumed Tariff 1: kWh grid.stat_energy_from
    sensor-energy_consumed_tariff_2|Energy Consumed Tariff 2: kWh grid2.stat_energy_from
  mqtt/OpenDTU HM-800:
    power|Power: solar
    dc|Power DC: 1.04*solar
    ch1|CH1 Power: 0.52*solar
    ch2|CH2 Power: 0.52*solar
    yield|YieldTotal: kWh solar.stat_energy_from

a_counter_that_is_an_integral:
  esphome/Clamp: {sensor-ct|CT Power: grid}
  integration/:
    _: {attributes: {source: sensor.clamp_ct_power}}
    sum|From the street: kWh grid.stat_energy_from

panels_on_a_plug:
  _: [solar, needs_readings]
  rainforest_eagle/EAGLE-200: *eagle
  fritzbox/Garden: {_: {switches: 1}, power_consumption|Power: solar}

# Strips, ratings, and what is not electricity used here

tplink_hs300:
  rainforest_eagle/EAGLE-200: *eagle
  tplink/Strip: {_: {switches: 1}, current_consumption: tv +desk +server}
  tplink/Strip TV: {_: {via: Strip, switches: 1}, current_consumption: tv PLUG}
  tplink/Strip Desk: {_: {via: Strip, switches: 1}, current_consumption: desk PLUG}
  tplink/Strip Server: {_: {via: Strip, switches: 1}, current_consumption: server PLUG}

unifi_pdu_and_poe:
  rainforest_eagle/EAGLE-200: *eagle
  unifi/PDU Pro:
    _: {switches: 2}
    outlet_power:Outlet 1: server diagnostic PLUG
    outlet_power:Outlet 2: desk diagnostic PLUG
    smartpower_ac_power_budget: 1875 diagnostic
    smartpower_ac_power_consumption: server +desk diagnostic
  unifi/Switch:
    _: {system: PDU Pro, switches: 2}
    port_poe_power:Port 1: 0.05*server diagnostic
  tplink_omada/Omada switch: {poe_power:1: 6}

ratings_and_limits:
  dsmr/Electricity Meter: *dsmr
  apcupsd/Back-UPS: {nominal_output_power: 865 diagnostic no_state_class}
  renault/Zoe: {admissible_charging_power: 22000 kW, charging_power: car +away kW}
  forecast_solar/Forecast: {power_production_now: elsewhere}
  opentherm_gw/Boiler: {max_capacity: 24000 kW}
  system_bridge/PC: {power_usage: 0.5*desk}
  nut/Rack:
    ups_realpower: server diagnostic PLUG
    output_realpower: 0.9*server diagnostic
    ups_realpower_nominal: 900 diagnostic no_state_class

heat_pump_and_wallbox:
  dsmr/Electricity Meter: *dsmr
  weheat/Blackbird: {power_input: heat PLUG, power_output: 4*heat}
  peblar/Peblar:
    power_total|Power: car PLUG
    power_phase_1: 0.3333*car diagnostic
    power_phase_2: 0.3333*car diagnostic
    power_phase_3: 0.3333*car diagnostic
  volvo/XC40: {charging_power: car +away}

waterfurnace:
  _: [no_mains]
  waterfurnace/Series 7:
    total_unit_power: heat PLUG
    compressor_power: 0.8*heat
    fan_power: 0.1*heat
    loop_pump_power: 0.1*heat

the_users_names:
  dsmr/Electricity Meter: *dsmr
  shelly/Lamp: {_: {area: Max's room}, pm1:0-power_pm1|Power: tv PLUG}
  tplink/Roborock Q7 Max: {_: {switches: 1}, current_consumption: desk PLUG}
  esphome/Max: {sensor-power|Max Power: server PLUG}
  shelly/Solar pump: {pm1:0-power_pm1|Power: heat PLUG}
  shelly/Battery charger: {_: {area: Production}, pm1:0-power_pm1|Power: car PLUG}
  esphome/Bambu P1: {sensor-power|Power: washer PLUG}

unknown_integrations_that_only_readings_explain:
  _: [needs_readings]
  dsmr/Electricity Meter: *dsmr
  custom_ups/UPS: {a|Capacity: 900}
  custom_car/Car: {a|Charger: car +away kW}
  shelly/Solar: {_: {switches: 1}, switch:0-power|Power: heat PLUG}
  custom_meter/Display: {a|Right now: house}
  custom_strip/Strip: {a|Left: tv PLUG, b|Right: desk PLUG, c|Both: tv +desk}

an_unknown_meter_that_only_readings_explain:
  _: [needs_readings]
  custom_meter/Cupboard: {a|Power: grid}
