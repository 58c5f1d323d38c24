# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
# The version of the program and the packages. Source it after common.sh.
# It does without dpkg's tools, which other distributions lack.

package_version() { sed -n '1s/.*(\(.*\)).*/\1/p' "$TOP/debian/changelog"; }

# In seconds since 1970.
package_date() { date +%s -d "$(sed -n '/^ -- /{ s/.*>  //p; q }' "$TOP/debian/changelog")"; }
