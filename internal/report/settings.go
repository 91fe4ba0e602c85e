package report

import (
	"path/filepath"
	"strings"

	"example.com/kith/pipeline"
)

// describe gives settings in a line.
func describe(s pipeline.Settings) string {
	if strings.EqualFold(s.Encoder, "none") {
		s.Encoder = ""
	}
	s.Encoder = ShortEncoder(s.Encoder)
	return s.String()
}

// ShortEncoder shortens the path of an encoder's folder to its name. A hub's OWNER/NAME stays.
func ShortEncoder(encoder string) string {
	if filepath.IsAbs(encoder) || strings.HasPrefix(encoder, ".") || strings.Contains(encoder, `\`) || strings.Count(encoder, "/") > 1 {
		return FileName(encoder)
	}
	return encoder
}
