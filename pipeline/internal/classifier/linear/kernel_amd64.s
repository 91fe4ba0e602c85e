//go:build !purego

#include "textflag.h"

// Throughout: DI weights, SI columns, DX values, CX their count, BX the posting, R8 the lanes.
#define START \
	MOVQ weights_base+0(FP), DI; \
	MOVQ cols_base+24(FP), SI; \
	MOVQ cols_len+32(FP), CX; \
	MOVQ values_base+48(FP), DX; \
	MOVQ lanes+72(FP), R8; \
	XORQ BX, BX

// NEXT takes a posting, or jumps to done. AX is the offset of its column's weights, and Y8 its value in every lane.
#define NEXT(shift) \
	CMPQ         BX, CX;         \
	JGE          done;           \
	MOVL         (SI)(BX*4), AX; \
	VBROADCASTSS (DX)(BX*4), Y8; \
	SHLQ         $shift, AX;     \
	INCQ         BX

// SUM adds the value times eight weights to sum.
#define SUM(offset, sum) \
	VMULPS offset(DI)(AX*1), Y8, Y9; \
	VADDPS Y9, sum, sum

// MOVE adds the value times eight steps to their weights.
#define MOVE(offset, steps) \
	VMULPS  steps, Y8, Y9;            \
	VADDPS  offset(DI)(AX*1), Y9, Y9; \
	VMOVUPS Y9, offset(DI)(AX*1)

// func dot8(weights []float32, cols []uint32, values []float32, lanes *float32)
TEXT ·dot8(SB), NOSPLIT, $0-80
	START
	VXORPS Y0, Y0, Y0
	VXORPS Y1, Y1, Y1

loop:
	NEXT(5)
	SUM(0, Y0)
	NEXT(5)
	SUM(0, Y1)
	JMP loop

done:
	VADDPS  Y1, Y0, Y0
	VMOVUPS Y0, 0(R8)
	VZEROUPPER
	RET

// func update8(weights []float32, cols []uint32, values []float32, lanes *float32)
TEXT ·update8(SB), NOSPLIT, $0-80
	START
	VMOVUPS 0(R8), Y0

loop:
	NEXT(5)
	MOVE(0, Y0)
	JMP loop

done:
	VZEROUPPER
	RET

// func dot16(weights []float32, cols []uint32, values []float32, lanes *float32)
TEXT ·dot16(SB), NOSPLIT, $0-80
	START
	VXORPS Y0, Y0, Y0
	VXORPS Y1, Y1, Y1
	VXORPS Y2, Y2, Y2
	VXORPS Y3, Y3, Y3

loop:
	NEXT(6)
	SUM(0, Y0)
	SUM(32, Y1)
	NEXT(6)
	SUM(0, Y2)
	SUM(32, Y3)
	JMP loop

done:
	VADDPS  Y2, Y0, Y0
	VMOVUPS Y0, 0(R8)
	VADDPS  Y3, Y1, Y1
	VMOVUPS Y1, 32(R8)
	VZEROUPPER
	RET

// func update16(weights []float32, cols []uint32, values []float32, lanes *float32)
TEXT ·update16(SB), NOSPLIT, $0-80
	START
	VMOVUPS 0(R8), Y0
	VMOVUPS 32(R8), Y1

loop:
	NEXT(6)
	MOVE(0, Y0)
	MOVE(32, Y1)
	JMP loop

done:
	VZEROUPPER
	RET

// func prefetchRow(cols []uint32, values []float32, duals *float32)
TEXT ·prefetchRow(SB), NOSPLIT, $0-56
	MOVQ       cols_base+0(FP), SI
	MOVQ       values_base+24(FP), DX
	MOVQ       duals+48(FP), R8
	PREFETCHT0 (R8)
	PREFETCHT0 (SI)
	PREFETCHT0 (DX)
	PREFETCHT0 64(SI)
	PREFETCHT0 64(DX)
	PREFETCHT0 128(SI)
	PREFETCHT0 128(DX)
	RET

// func addScaledAVX(dst []float64, values []float32, scale float64)
TEXT ·addScaledAVX(SB), NOSPLIT, $0-56
	MOVQ         dst_base+0(FP), DI
	MOVQ         dst_len+8(FP), CX
	MOVQ         values_base+24(FP), SI
	VBROADCASTSD scale+48(FP), Y0
	XORL         BX, BX
	JMP          more

four:
	VCVTPS2PD (SI)(BX*4), Y1
	VMULPD    Y0, Y1, Y1
	VADDPD    (DI)(BX*8), Y1, Y1
	VMOVUPD   Y1, (DI)(BX*8)
	ADDQ      $4, BX

more:
	CMPQ BX, CX
	JLT  four
	VZEROUPPER
	RET
