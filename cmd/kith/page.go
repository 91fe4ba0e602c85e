package main

import (
	"io"
	"slices"
	"time"

	"example.com/kith/internal/report"
)

// writePage heads the page with the files that the command has put in a.origin.
func (a *app) writePage(result any) error {
	if a.html == "" {
		return nil
	}
	origin := a.origin
	origin.Date = time.Now()
	origin.Where = slices.Concat(origin.Where, a.config.Where)
	origin.Notices = a.caveats.Messages()
	return a.writeFile(a.html, func(w io.Writer) error { return report.HTML(w, result, origin) })
}

// withoutPaths gives a command's data and flags as a page shows them.
func withoutPaths(data, flags []string) (names, shortFlags []string) {
	for _, path := range data {
		if path != "-" {
			path = report.FileName(path)
		}
		names = append(names, path)
	}
	shortFlags = slices.Clone(flags)
	for i := 1; i < len(flags); i++ {
		switch flags[i-1] {
		case "--encoder":
			shortFlags[i] = report.ShortEncoder(flags[i])
		case "--stop-words":
			shortFlags[i] = report.FileName(flags[i])
		}
	}
	return names, shortFlags
}
