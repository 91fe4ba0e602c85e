//go:build !purego

// An id's place is the number of smaller ids, counted for 16 ids at a time.
// Equal ids get one place, so the places after it stay 0 and a running maximum
// fills them.
//
// The frame holds three arrays of mostRanked numbers.
#define KEYS 0
#define PLACES 640
#define SORTED 1280

// func rankSort(ids []uint32)
TEXT ·rankSort(SB), 0, $1920-24
	MOVQ ids_base+0(FP), SI
	MOVQ ids_len+8(FP), CX

	// AVX2 compares only signed numbers, so the keys have their top bit flipped.
	XORQ AX, AX

flip:
	MOVL (SI)(AX*4), DX
	XORL $0x80000000, DX
	MOVL DX, KEYS(SP)(AX*4)
	INCQ AX
	CMPQ AX, CX
	JB   flip

	VPXOR Y7, Y7, Y7
	XORQ  BX, BX

group:
	VMOVDQU KEYS(SP)(BX*4), Y0
	VMOVDQU KEYS+32(SP)(BX*4), Y1
	VPXOR   Y2, Y2, Y2
	VPXOR   Y3, Y3, Y3
	XORQ    AX, AX

compare:
	VPBROADCASTD KEYS(SP)(AX*4), Y4
	VPCMPGTD     Y4, Y0, Y5
	VPCMPGTD     Y4, Y1, Y6
	VPSUBD       Y5, Y2, Y2
	VPSUBD       Y6, Y3, Y3
	INCQ         AX
	CMPQ         AX, CX
	JB           compare

	VMOVDQU Y2, PLACES(SP)(BX*4)
	VMOVDQU Y3, PLACES+32(SP)(BX*4)
	VMOVDQU Y7, SORTED(SP)(BX*4)
	VMOVDQU Y7, SORTED+32(SP)(BX*4)
	ADDQ    $16, BX
	CMPQ    BX, CX
	JB      group
	VZEROUPPER

	XORQ AX, AX

place:
	MOVL PLACES(SP)(AX*4), BX
	MOVL (SI)(AX*4), DX
	MOVL DX, SORTED(SP)(BX*4)
	INCQ AX
	CMPQ AX, CX
	JB   place

	XORQ AX, AX
	XORL DX, DX

fill:
	MOVL    SORTED(SP)(AX*4), BX
	CMPL    BX, DX
	CMOVLHI BX, DX
	MOVL    DX, (SI)(AX*4)
	INCQ    AX
	CMPQ    AX, CX
	JB      fill
	RET
