package main

import "runtime/debug"

// setup.py reads the wheel's version from this line.
const release = "0.1.0"

// version adds the commit, when Go recorded one.
func version() string {
	if info, ok := debug.ReadBuildInfo(); ok {
		for _, setting := range info.Settings {
			if setting.Key == "vcs.revision" && len(setting.Value) >= 12 {
				return release + " (" + setting.Value[:12] + ")"
			}
		}
	}
	return release
}
