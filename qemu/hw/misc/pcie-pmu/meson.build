# SPDX-License-Identifier: GPL-2.0-or-later
system_ss.add(when: 'CONFIG_PCI_EXPRESS', if_true: files(
  'counting.c',
  'device.c',
  'dwc-counters.c',
  'dwc-injector.c',
  'dwc-port.c',
  'event-collector.c',
  'injector.c',
  'registers.c',
  'traffic.c',
))
system_ss.add(when: 'CONFIG_Q35', if_true: files(
  'xeon-functions.c',
  'xeon-iio.c',
))
