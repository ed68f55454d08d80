# What each integration's power sensors measure. catalogue.py reads this.
#
# A rule is a meaning (see Meaning in the engine) and its patterns, the best sensor first. A
# pattern may hold * and [], and is in lower case with _ for anything but letters and digits. It
# is tried on the translation key. Without one, it is tried on the name and on the end of the
# unique id.
#   "one | other"     either, and neither is better
#   "pattern @model"  only on a device whose model or own name fits
#   "one - other"     a battery's pair of sensors for discharging and charging

# Meters, inverters and batteries. A sensor that fits no rule is not used.
supplies:
  apsystems: {solar: [total_power]}
  atome: {import: ["*"]}
  aurora_abb_powerone: {solar: [power_output]}
  autarco: {solar: [power_production, out_ac_power], charge: [flow_now]}
  bitvis:
    import: [power_active_import, power_active_phase_import]
    export: [power_active_export, power_active_phase_export]
  bluetti_modbus: {nothing: ["*"]}
  discovergy: {grid: [total_power, "phase_?_power"]}
  dsmr:
    import: [current_electricity_usage, "instantaneous_active_power_l?_positive"]
    export: [current_electricity_delivery, "instantaneous_active_power_l?_negative"]
  dsmr_reader:
    import: [current_power_usage, "current_power_usage_l?"]
    export: [current_power_return, "current_power_return_l?"]
  earn_e_p1: {import: [power_imported], export: [power_exported]}
  edl21:
    grid: [sum_active_instantaneous_power, "l?_active_instantaneous_power"]
    import: [positive_active_instantaneous_power, absolute_active_instantaneous_power]
  energieleser: {grid: [power_total, power_phase]}
  enphase_envoy:
    grid: [net_consumption, net_consumption_phase]
    house:
      [current_power_consumption, total_consumption_ct_power, current_power_consumption_phase]
    solar: [current_power_production, production_ct_power]
    battery: [battery_discharge, real_power_mw, acb_power]
    load: [evse_ct_power]
  envertech_evt800: {solar: ["power_?"]}
  fronius:
    # A meter may be on anything, so the system's own figure comes first.
    import: [power_grid_import]
    grid: [power_grid, power_real, "power_real_phase_?"]
    export: [power_grid_export]
    house: [power_load_consumed]
    solar: [power_photovoltaics, power_ac]
    battery: [power_battery, power_battery_discharge - power_battery_charge]
    load: [power_real_ac]
  goodwe:
    house: [house_consumption, "house_consumption_*"]
    solar: [pv_power, "ppv_????????????????"]
    battery: [battery_power, "pbattery1_*"]
  growatt_server:
    house: [mix_load_consumption, storage_load_consumption, tlx_pac_to_local_load]
    solar: [total_output_power, inverter_current_wattage, tlx_current_wattage, mix_wattage_pv_all]
  homevolt:
    grid: [power @grid]
    solar: [power @solar]
    battery: [power @*homevolt*, power @*ems*]
  huawei_solar:
    solar: [active_power @*sun2000*]
    meter: [power_meter_active_power]
  huisbaasje: {import: [current_power]}
  hypontech: {house: [load_power], solar: [pv_power, total_power, power]}
  imeon_inverter:
    grid: [meter_power]
    house: [monitoring_minute_building_consumption]
    solar: [pv_power_total]
    charge: [battery_power]
  indevolt: {grid: [meter_power], battery: [ac_output_power - ac_input_power]}
  iometer: {grid: [power, power_three_phase]}
  kaco_modbus: {solar: [ac_power]}
  kaco_rs485: {solar: [ac_power]}
  kostal_plenticore:
    nothing: ["*home_power_from_*", "*pv_to_battery_power"]
    house: [devices_local_home_p, "*home_power"]
    solar: [devices_local_ac_p, "*_ac_power"]
  nature_remo: {grid: [instantaneous_power, power]}
  neurio_energy: {house: [energy_usage], solar: [energy_production]}
  p1_monitor:
    import: [power_consumption, "power_consumed_phase_l?"]
    export: [power_production, "power_produced_phase_l?"]
  powerfox: {grid: [power]}
  powerfox_local: {grid: [power]}
  powerwall:
    grid: [site_instant_power]
    house: [load_instant_power]
    solar: [solar_instant_power]
    battery: [battery_instant_power]
  pure_energie: {grid: [power_flow]}
  pvoutput: {house: [power_consumption], solar: [power_generation]}
  rainforest_eagle: {grid: [power_demand]}
  rainforest_raven: {grid: [power_demand]}
  route_b_smart_meter: {grid: [instantaneous_power]}
  saj: {solar: ["*current_power"]}
  sense:
    house: [active_usage]
    solar: [active_production]
    nothing: [unknown_usage, always_on_usage, solar_usage, "* @other", "* @always_on"]
    load: [usage]
  sma:
    import: ["*metering_power_absorbed", "*metering_active_power_draw_l?"]
    export: ["*metering_power_supplied", "*metering_active_power_feed_l?"]
    # What the inverter gives, which includes a battery on it.
    solar: ["*grid_power"]
  smappee:
    nothing: ["*always_on*", "*reactive_power"]
    house: ["*total_consumption_active_power"]
    solar: ["*total_production_active_power"]
    load: ["*"]
  sofar: {house: [active_power_load_sys], solar: [active_power_output_total]}
  solaredge: {house: [power_consumption], solar: [current_power, solar_power]}
  solaredge_modbus:
    meter: ["meter_*_ac_power"]
    # What the inverter gives, which includes a battery on it.
    solar: [ac_power]
  solarlog:
    house: [consumption_ac]
    solar: [power_ac]
    battery: [discharging_power - charging_power]
  solax:
    nothing: ["*pv?_power", "*eps*"]
    solar: ["*_ac_power", "*total_pv_power"]
    charge: ["*battery_power"]
  sunsynk: {grid: [grid_power], house: [load_power], solar: [solar_power], battery: [power]}
  tesla_fleet: &tesla
    grid: [grid_power]
    house: [load_power]
    solar: [solar_power]
    battery: [battery_power]
    load: [wall_connector_power]
  teslemetry: *tesla
  tessie: *tesla
  tibber:
    import: [power]
    export: [power_production]
    grid: [power_flow_grid]
    house: [power_flow_load]
    battery: [power_flow_battery]
  toon:
    import: [power_value, current_power_usage]
    export: [solar_produced, solar_power_production_to_grid]
    solar: [solar_value, current_solar_power_production]
  v2c: {house: [house_power], solar: [fv_power], load: [charge_power]}
  victron_gx:
    grid: [grid_power, grid_power_phase, system_grid_power_phase]
    house: [system_consumption_power_phase]
    # Panels on either side of the inverter, which add up.
    solar: ["system_*pv_*power*", pvinverter_power_total]
    charge: [system_dc_battery_power]
    load: ["acload_power*", "evcharger_power*", "heatpump_power*"]
  wattwaechter: {grid: [active_power, active_power_phase]}
  youless: {grid: [active_power_w, active_power_phase_w], meter: [active_s0_w]}
  zeversolar: {solar: [pac, power]}
  zinvolt: {charge: [power]}
  zonneplan: {grid: [power]}

# Devices of several sorts. A sensor that fits no rule is judged by its words.
mixed:
  apcupsd: {nothing: [nominal_output_power]}
  blue_current: {load: [total_kw]}
  comfoconnect: {nothing: ["*preheater*"]}
  compit: {nothing: [collector_power]}
  efergy: {import: [instant_readings], nothing: [power_usage]}
  homewizard:
    nothing:
      [active_production_power_w, active_power_average_w, monthly_power_peak_w, "battery_group_*"]
    grid: ["* @*p1*"]
    charge: ["* @*bat*"]
    load: ["* @*skt*", "* @*socket*"]
    meter: [active_power_w, active_power_phase_w, "active_power_l?_w"]
  hr_energy_qube: {nothing: [power_thermic]}
  iammeter: {nothing: [power_net], meter: ["*"]}
  iskra: {meter: ["*"]}
  lektrico: {grid: ["* @em", "* @3em"]}
  midea: {nothing: [compressor_power, heating_power]}
  my_pv: {grid: [power_grid], nothing: [power_solar]}
  nut:
    nothing: ["*nominal", "input_bypass*", "*put_l?_realpower"]
    load: [input_realpower, ups_realpower, output_realpower, outlet_realpower]
  openevse: {nothing: ["shaper_*", current_power]}
  plugwise:
    grid: [net_electricity_point]
    import: ["electricity_phase_*_consumed"]
    export: ["electricity_phase_*_produced"]
    nothing: ["*_peak_point", electricity_produced_point, electricity_produced]
  shelly:
    meter:
      [total_act_power, a_act_power | b_act_power | c_act_power, power_em1, "emeter_?_power"]
  silla_prism: {grid: [grid_power]}
  solarman:
    grid: ["total_act_power @p1*", "?_act_power @p1*"]
    nothing: ["*_ret_power"]
    meter: ["* @gl_meter"]
  solyx_energy_cloud: {grid: [grid_power]}
  tuya:
    solar: [inverter_output_power, total_pv_power]
    nothing: [pv_channel_power, battery_power]
  unifi:
    nothing: [port_poe_power, smartpower_ac_power_budget]
  vicare: {nothing: [compressor_power, power_production_current]}
  waterfurnace: {nothing: [compressor_power, fan_power, aux_power, loop_pump_power]}
  weheat: {nothing: [power_output], load: [power_input]}
  zwave_js: {solar: [energy_production_power]}

# Monitors of many circuits, each of which the user names.
circuits: [egauge, emoncms, emonitor, greeneye_monitor, iotawatt, ted5000]

# Those whose sub-devices are the channels of one meter, even if that has no sensor of its own.
channels: [shelly]

# Those that pass on what another maker's meter or inverter measures.
relayed:
  [homevolt, indevolt, lektrico, my_pv, pvoutput, silla_prism, smappee, solarlog,
  sense, solyx_energy_cloud, tesla_fleet, teslemetry, tessie, toon, v2c]

# Those whose watts are not electricity drawn from this home's wiring: a car wherever it is, a
# battery's or a computer's inside, PoE ports, heat, and ratings.
nothing:
  [abrp, elgato, engie_be, fumis, goalzero, iron_os, landisgyr_heat_meter, libre_hardware_monitor,
  melcloud, mikrotik, mobile_app, opentherm_gw, rehlko, renault, skoda, specialized_turbo,
  system_bridge, tplink_omada, victron_ble, volkszaehler, volvo, wolflink]

# Those whose sensors are worked out from others, or foretold.
derived:
  [appliance_finder, compensation, derivative, energy, filter, forecast_solar, group, integration,
  min_max, open_meteo_solar_forecast, powercalc, random, solcast_solar, statistics, template,
  utility_meter]

# Those whose words say all that can be known, as they do for any that is not in this file.
plain:
  [actron_air, aqualogic, besen, blebox, bosch_shc, broadlink, bthome, comelit, daikin, deconz,
  demo, devolo_home_control, enocean, esphome, fibaro, flexit_bacnet, fritzbox, greencell, hive,
  homee, homekit_controller, homematic, homematicip_cloud, hortimax, imou, indi_allsky, isy994,
  keba, kitchen_sink, knx, laundrify, matter, microbees, mill, mqtt, mysensors, mystrom, myuplink,
  netatmo, nexblue, nibe_heatpump, nrgkick, ohme, osoenergy, overkiz, peblar, qbus, refoss, rflink,
  rfxtrx, screenlogic, smartthings, starlink, switchbot, switchbot_cloud, switcher_kis, tasmota,
  tellduslive, tesla_wall_connector, tplink, velbus, vera, vesync, wallbox, wemo, wiz,
  xiaomi_aqara, xiaomi_miio, yolink, zha, zwave_me]

# The words of a sensor's own name. What is left of a name without them is a circuit or an outlet.
words:
  # These say only that it is power or energy.
  filler:
    [ab, abc, ac, act, active, actual, aktuell, aktuelle, consumed, consumption, cur, curr, current,
    delivered, demand, electric, electrical, electricity, energie, energy, from, import, imported,
    in, instant, instantaneous, kw, kwh, leistung, lifetime, live, measurement, meter, net, now, of,
    overall, point, positive, power, real, realpower, realtime, sensor, smartpower, sum, summation,
    to, total, gesamt, unit, usage, value, verbrauch, w, watt, watts, wh, wirkleistung]
  total: [gesamt, overall, sum, total]
  nothing:
    [always, apparent, available, average, avg, balance, budget, cpu, daily, dc, forecast, gpu,
    installed, limit, max, maximum, mean, min, minimum, monthly, nominal, other, peak, poe, rated,
    reactive, setpoint, setting, target, thermal, threshold, today, unmetered, untracked, yesterday]
  # These leave a name with one of the above as it is.
  qualifier:
    [charge, charging, day, discharge, effective, hour, last, month, "on", over, overload, package,
    protect, quarter]
  export:
    [delivery, einspeisung, export, exported, feed, feedin, negative, out, produced, production,
    received, ret, return, returned]
  # A counter with one of these counts negative power.
  backwards: [einspeisung, export, exported, received, ret, return, returned]
  grid: [grid, main, mains, netz, netzbezug]
  house: [haus, hausverbrauch, home, house]
  solar: [balkonkraftwerk, generation, photovoltaic, photovoltaics, pv, solar]
  battery: [akku, batterie, battery]
  # On an inverter these are not circuits.
  inverter:
    [aux, backup, bus, ch, channel, ct, eps, essential, external, generator, input, internal,
    inverter, load, mppt, output, string, ups]
  # The user's name for a device suggests a role.
  named_mains:
    [electricity_meter, grid, hausanschluss, mains, netzbezug, p1_meter, p1_reader, smart_meter,
    smartmeter, stromzahler, whole_house]
  named_solar: [balcony, balkon, dach, inverter, panel, panels, roof, wechselrichter]
  named_load:
    [annex, boiler, car, charger, cooker, ev, garage, heat, heater, heating, heatpump, herd, hob,
    oven, pool, pump, sauna, wallbox, warmepumpe, workshop]
  brand: [em, egauge, kwh, mini, plug, plus, pm, pro, shelly]
