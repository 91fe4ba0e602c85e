//go:build !amd64 || purego

package textproc

func sortShort(ids []uint32) bool { return sortShortGeneric(ids) }
