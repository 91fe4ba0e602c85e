//go:build !purego

#include "go_asm.h"
#include "textflag.h"
#include "macros_arm64.h"

// The definition is in linear.go.

#define SMLAL16(m, n, d) WIDEN(0x0e608000, m, n, d) // from 16 bits to 32

// func dotsNEON(codes []uint8, multipliers []int32, weights []int8) (sums [Lanes]int32)
TEXT ·dotsNEON(SB), NOSPLIT, $0-136
	MOVD  codes_base+0(FP), R0
	MOVD  codes_len+8(FP), R1
	MOVD  multipliers_base+24(FP), R2
	MOVD  weights_base+48(FP), R3
	VMOVI $const_shift, V21.B16
	CLEAR(V8, V9, V10, V11)           // 32-bit sums, for each output and chunk
	CLEAR(V12, V13, V14, V15)

group:
	CLEAR(V0, V1, V2, V3)     // 16-bit sums, for each output and column of four
	CLEAR(V4, V5, V6, V7)
	ADD  $const_line, R3      // signed inputs need no offsets
	MOVD $(const_Group/4), R4

four:
	VLD1R.P 4(R0), [V20.S4]
	VLD1.P  64(R3), [V16.B16, V17.B16, V18.B16, V19.B16]
	VEOR    V21.B16, V20.B16, V20.B16
	SMLAL(20, 16, 0)
	SMLAL(20, 17, 2)
	SMLAL(20, 18, 4)
	SMLAL(20, 19, 6)
	SUBS    $1, R4
	BGT     four

	MOVWU.P 4(R2), R4
	VDUP    R4, V20.H8
	VADDP   V1.H8, V0.H8, V0.H8
	VADDP   V3.H8, V2.H8, V2.H8
	VADDP   V5.H8, V4.H8, V4.H8
	VADDP   V7.H8, V6.H8, V6.H8
	SMLAL16(20, 0, 8)
	SMLAL16(20, 2, 10)
	SMLAL16(20, 4, 12)
	SMLAL16(20, 6, 14)
	SUBS    $const_Group, R1
	BGT     group

	VADDP V9.S4, V8.S4, V0.S4
	VADDP V11.S4, V10.S4, V1.S4
	VADDP V13.S4, V12.S4, V2.S4
	VADDP V15.S4, V14.S4, V3.S4
	MOVD  $sums+72(FP), R0
	VST1  [V0.S4, V1.S4, V2.S4, V3.S4], (R0)
	RET

// CODES loads the next 16 codes of a row, as signed numbers.
#define CODES(row, v) \
	VLD1.P 16(row), [v.B16]; \
	VEOR   V31.B16, v.B16, v.B16

// ROW adds four codes times a line of weights to the row's sums.
#define ROW(codes, i, d) SDOT(codes, i, 16, d); SDOT(codes, i, 17, d+1); SDOT(codes, i, 18, d+2); SDOT(codes, i, 19, d+3)

#define LINE(i) \
	VLD1.P 64(R11), [V16.B16, V17.B16, V18.B16, V19.B16]; \
	ROW(20, i, 0); ROW(21, i, 4); ROW(22, i, 8); ROW(23, i, 12)

// GATHER adds a row's sums times its multiplier to its totals, for which no registers are left.
#define GATHER(sums) \
	VLD1R.P (R15)(R9), [V20.S4];                     \
	VLD1    (R14), [V16.S4, V17.S4, V18.S4, V19.S4]; \
	BY(MLA, 20, sums, 16);                           \
	VST1.P  [V16.S4, V17.S4, V18.S4, V19.S4], 64(R14)

// OUTPUT turns a row's totals into its outputs.
#define OUTPUT \
	VLD1.P  64(R14), [V0.S4, V1.S4, V2.S4, V3.S4]; \
	VLD1R.P 4(R3), [V4.S4];                        \
	BY(SCVTF, 0, 0, 0);                            \
	BY(FMUL, 4, 0, 0);                             \
	EACH(FMUL, 16, 0, 0);                          \
	EACH(FADD, 20, 0, 0);                          \
	VST1.P  [V0.S4, V1.S4, V2.S4, V3.S4], (R1)(R10)

// func multiplyDot(p *product)
TEXT ·multiplyDot(SB), NOSPLIT, $256-8
	MOVD  p+0(FP), R0
	MOVD  product_out(R0), R1
	MOVD  product_multipliers(R0), R2
	LDP   product_steps(R0), (R3, R19)
	MOVD  product_codes(R0), R7
	MOVD  product_width(R0), R8
	LSR   $4, R8, R9                   // bytes in a row of multipliers
	MOVD  product_stride(R0), R10
	LSL   $2, R10
	MOVD  $totals-256(SP), R20
	LDP   product_weights(R0), (R21, R22)
	ADD   R21, R22                     // the next panel
	MOVD  product_ahead(R0), R23
	LSL   $1, R23                      // as this loop prefetches half as often as fetches says
	VMOVI $const_shift, V31.B16

tile:
	MOVD   R7, R4 // R4 to R7 go along the four rows
	ADD    R8, R4, R5
	ADD    R8, R5, R6
	ADD    R8, R6, R7
	MOVD   R21, R11
	MOVD   R8, R12
	CLEAR(V0, V1, V2, V3)
	MOVD   R20, R14
	VST1.P [V0.S4, V1.S4, V2.S4, V3.S4], 64(R14)
	VST1.P [V0.S4, V1.S4, V2.S4, V3.S4], 64(R14)
	VST1.P [V0.S4, V1.S4, V2.S4, V3.S4], 64(R14)
	VST1   [V0.S4, V1.S4, V2.S4, V3.S4], (R14)

group:
	CLEAR_TILE
	ADD  $const_line, R11 // signed inputs need no offsets
	MOVD $(const_Group/16), R13

sixteen:
	CODES(R4, V20)
	CODES(R5, V21)
	CODES(R6, V22)
	CODES(R7, V23)
	PRFM (R22), PLDL2KEEP
	ADD  R23, R22
	LINE(0)
	LINE(1)
	LINE(2)
	LINE(3)
	SUBS $1, R13
	BGT  sixteen

	MOVD R20, R14
	MOVD R2, R15
	GATHER(0)
	GATHER(4)
	GATHER(8)
	GATHER(12)
	ADD  $4, R2
	SUBS $const_Group, R12
	BGT  group

	MOVD product_scales(R0), R14
	VLD1 (R14), [V16.S4, V17.S4, V18.S4, V19.S4]
	MOVD product_biases(R0), R14
	VLD1 (R14), [V20.S4, V21.S4, V22.S4, V23.S4]
	MOVD R20, R14
	OUTPUT
	OUTPUT
	OUTPUT
	OUTPUT
	ADD  R9<<1, R2 // past the multipliers of the other three rows
	ADD  R9, R2
	SUBS $const_Tile, R19
	BGT  tile
	RET
