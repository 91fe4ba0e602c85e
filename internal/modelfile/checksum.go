package modelfile

import (
	"context"
	"encoding/binary"
	"hash/crc32"

	"example.com/kith/internal/parallel"
)

const blockSize = 1 << 20

// checksum depends on the pieces' joined bytes, not on where they are cut.
func checksum(pieces [][]byte) uint32 {
	blocks := cutBlocks(pieces)
	table := crc32.MakeTable(crc32.Castagnoli)
	sums := make([]byte, 4*len(blocks))
	_ = parallel.For(context.Background(), len(blocks), 1, func(i, _ int) {
		sum := uint32(0)
		for _, piece := range blocks[i] {
			sum = crc32.Update(sum, table, piece)
		}
		binary.LittleEndian.PutUint32(sums[4*i:], sum)
	})
	return crc32.Checksum(sums, table)
}

func cutBlocks(pieces [][]byte) (blocks [][][]byte) {
	room := 0
	for _, piece := range pieces {
		for len(piece) > 0 {
			if room == 0 {
				blocks, room = append(blocks, nil), blockSize
			}
			n, last := min(room, len(piece)), len(blocks)-1
			blocks[last] = append(blocks[last], piece[:n])
			piece, room = piece[n:], room-n
		}
	}
	return blocks
}
