//go:build !purego

package textproc

import "golang.org/x/sys/cpu"

func survey(text []byte, stretches []stretch) {
	if cpu.X86.HasAVX2 {
		surveyAVX2(&text[:len(stretches)*stretchBytes][0], stretches)
	} else {
		surveyGeneric(text, stretches)
	}
}

//go:noescape
func surveyAVX2(text *byte, stretches []stretch)
