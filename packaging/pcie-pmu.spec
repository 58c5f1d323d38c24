# SPDX-License-Identifier: GPL-2.0-only

# The program is static and stripped already, and is the same file as the one that is copied to servers.
%global debug_package %{nil}
%global __strip /bin/true
%global _build_id_links none

Name:           pcie-pmu
Version:        0.2
Release:        1%{?dist}
Summary:        Drivers and a tool that measure PCIe traffic
# The program is linked with the GNU C Library.
License:        GPL-2.0-only AND LGPL-2.1-or-later
# git archive --prefix=pcie-pmu-VERSION/ -o pcie-pmu-VERSION-source.tar HEAD
Source0:        %{name}-%{version}-source.tar
Source1:        linux-7.3.8.tar.xz
ExclusiveArch:  aarch64 x86_64
BuildRequires:  asciidoc bison flex gcc glibc-static make patch pkgconfig python3 rsync xmlto xz

%description
Drivers for PCIe performance monitoring units, and the program perf-iostat.

%package -n perf-iostat
Summary:        Show how much a disk or NIC moves over PCIe

%description -n perf-iostat
perf-iostat gives the traffic of each disk, network interface or root port,
and says why a device is slow. It reads the machine's PCIe performance
monitoring units if it has any, and otherwise the kernel's own counters.

It is one static program. It works with the distribution's own kernel and
drivers, and installs beside perf. It comes with a collector for Prometheus,
alert rules and a Grafana dashboard.

%package dkms
Summary:        Drivers for HiSilicon and DesignWare PCIe performance monitors
License:        GPL-2.0-only
BuildArch:      noarch
Requires:       dkms kmod
Requires(preun): dkms
Requires(posttrans): dkms

%description dkms
The modules hisi_pcie_pmu and dwc_pcie_pmu let perf count the traffic of the
PCIe root ports of HiSilicon servers, and of DesignWare root ports, on Linux
6.1 and later.

Where the kernel has a driver of the same name, this one takes its place, and
keeps its interface.

%prep
%setup -q

%build
# A distributor's build uses no network and no cache outside the tree. scripts/package sets all three.
export LINUX_SRC="${LINUX_SRC-%{SOURCE1}}" PCIE_PMU_CACHE="${PCIE_PMU_CACHE-$PWD/cache}" HAVE_PACKAGES="${HAVE_PACKAGES-1}"
%ifarch x86_64
scripts/package program:amd64 built
%else
scripts/package program:arm64 built
%endif
scripts/package man-page built
scripts/package dkms-source built/src
scripts/copy-docs built/doc

%install
install -D -t %{buildroot}%{_bindir} built/perf-iostat
# The package perf has a page perf-iostat.1, and two packages cannot share a file.
install -D -m 644 built/perf-iostat.1 %{buildroot}%{_mandir}/man1/perf-iostat.1pcie
install -D -m 644 -t %{buildroot}%{_datadir}/bash-completion/completions packaging/bash-completion/perf-iostat
install -D -m 644 -t %{buildroot}%{_datadir}/perf-iostat packaging/monitoring/alerts.yml packaging/monitoring/dashboard.json
install -D -m 644 -t %{buildroot}%{_prefix}/lib/systemd/system packaging/perf-iostat.service
cp -r built/src %{buildroot}%{_prefix}
chmod -R u=rwX,go=rX %{buildroot}

# systemd's macros expand to the helpers of one distribution, and these packages are for any.
%preun -n perf-iostat
[ "$1" -gt 0 ] || systemctl disable --now perf-iostat.service >/dev/null 2>&1 || :

%postun -n perf-iostat
if [ -d /run/systemd/system ]; then
	systemctl daemon-reload || :
	[ "$1" -eq 0 ] || systemctl try-restart perf-iostat.service || :
fi

%preun dkms
dkms remove -m %{name} -v %{version} --all || :

# In an upgrade, this is the one script that runs after the old package has removed its modules.
%posttrans dkms
dkms install -m %{name} -v %{version} || :

%files -n perf-iostat
%license COPYING
%doc built/doc/*
%{_bindir}/perf-iostat
%{_mandir}/man1/perf-iostat.1pcie*
%{_datadir}/bash-completion/
%{_datadir}/perf-iostat/
%{_prefix}/lib/systemd/system/perf-iostat.service

%files dkms
%license COPYING
%doc built/doc/*
%{_prefix}/src/%{name}-%{version}/

%changelog
* Wed Dec 30 2026 Pcieperformance maintainers <maintainers@users.noreply.pcieperformance.example> - 0.2-1
- First RPMs. CHANGELOG.md lists the changes since 0.1.
