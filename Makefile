# SPDX-License-Identifier: GPL-2.0-only

# Variables from the command line, such as LINUX_SRC and PREFIX, reach the scripts in their environment.
SUITES ?= $(sort $(wildcard tests/make-test/*))
SLOW_SUITES ?= $(sort $(wildcard tests/make-check-all/*))

.PHONY: help demo test check-all bench dist install perf-iostat packages
.NOTPARALLEL:

help:
	@echo 'make demo         count a disk transfer in QEMU, through the driver'
	@echo 'make test         run every check that gates a change'
	@echo 'make check-all    run the slow checks'
	@echo 'make bench        measure the driver, perf iostat and the collector'
	@echo 'make install      install perf-iostat, its man page and its completion on this machine'
	@echo 'make perf-iostat  write that program to out/ for arm64, and to out/x86_64/'
	@echo 'make packages     write those programs, the .debs and the RPMs to out/'
	@echo 'make dist         write a tarball of the patches to out/'

demo:
	@scripts/vm -- sh /tests/demo.sh

test:
	@scripts/install-packages test
	@tests/run $(SUITES)

check-all:
	@scripts/install-packages check-all
	@tests/run $(SLOW_SUITES)

bench:
	@tests/bench
	@tests/bench-iostat
	@tests/bench-xeon
	@tests/bench-collector

install:
	@scripts/install

perf-iostat:
	@scripts/install-packages perf-iostat
	@scripts/package program
	@scripts/package program:amd64 out/x86_64

packages: perf-iostat
	@scripts/install-packages packages
	@scripts/package perf-iostat
	@scripts/package perf-iostat:amd64
	@scripts/package pcie-pmu-dkms
	@scripts/package rpms
	@scripts/package rpms:amd64
	@scripts/package dkms-tarball

dist:
	@scripts/dist
