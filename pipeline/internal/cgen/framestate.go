package cgen

import "github.com/pleach/pleach/pipeline/internal/ir"

// stateEncoder writes frame states and value states as programs for the
// runtime's materialiser. typed/materialise.c describes the instructions.
type stateEncoder struct {
	program []byte
	// uses counts the times that each state is named, and numbers has those that have been remembered.
	uses, numbers map[*ir.ValueState]int
	numberOf      constantNumbers
}

// constantNumbers gives the place of a constant in the K that a program is run with.
type constantNumbers func(*ir.Constant) int

var instructions = [...]byte{
	ir.AsWord: 'w', ir.AsBorrowed: 'p', ir.AsNull: '0', ir.AsConstant: 'k', ir.InSlot: 'l',
	ir.BoxedBool: 'b', ir.BoxedInt: 'i', ir.BoxedFloat: 'f', ir.BoxedMixed: 'm', ir.BoxedChar: 'c',
	ir.NewTuple: 't', ir.NewInstance: 'x', ir.NewRange: 'r', ir.NewRangeIterator: 'R', ir.NewSequenceIterator: 'q',
	ir.NewReversedIterator: 'v', ir.NewKeyIterator: 'K', ir.NewValueIterator: 'V', ir.NewItemIterator: 'I',
	ir.NewEnumerate: 'e', ir.NewZip: 'z', ir.NewWideInt: 'W', ir.NewComplex: 'j', ir.NewDictView: 'o', ir.NativeMethod: 'a',
	ir.BoxedNumPyInt: 'n', ir.BoxedNumPyFloat: 'N', ir.NewRow: 'A',
}

func newStateEncoder(numberOf constantNumbers) *stateEncoder {
	return &stateEncoder{uses: map[*ir.ValueState]int{}, numbers: map[*ir.ValueState]int{}, numberOf: numberOf}
}

// encodeFrameState returns the program that fills a frame's slots and leaves its temporaries.
func encodeFrameState(state *ir.FrameState, numberOf constantNumbers) []byte {
	if state.Unwinds {
		return []byte{'!'}
	}
	e := newStateEncoder(numberOf)
	for _, local := range state.Locals {
		e.count(local.Value)
	}
	for _, temp := range state.Temps {
		e.count(temp)
	}
	for _, local := range state.Locals {
		if e.push(local.Value); local.Bound != ir.NoValue {
			e.program = append(e.program, '?')
		}
		e.numbered('s', local.Slot)
	}
	for _, temp := range state.Temps {
		e.push(temp)
	}
	return e.program
}

// encodeValueState returns the program that leaves one value.
func encodeValueState(state *ir.ValueState, numberOf constantNumbers) []byte {
	e := newStateEncoder(numberOf)
	e.push(state)
	return e.program
}

func (e *stateEncoder) count(state *ir.ValueState) {
	if e.uses[state]++; e.uses[state] == 1 {
		for _, part := range state.Parts {
			e.count(part)
		}
	}
}

func (e *stateEncoder) numbered(instruction byte, n int) {
	for e.program = append(e.program, instruction); n >= 64; n >>= 6 {
		e.program = append(e.program, byte(n&63|128))
	}
	e.program = append(e.program, byte(n|64))
}

// push adds the instructions that leave a value on the stack.
func (e *stateEncoder) push(state *ir.ValueState) {
	if number, known := e.numbers[state]; known {
		e.numbered('d', number)
		return
	}
	switch instruction := instructions[state.Form]; state.Form {
	case ir.AsConstant:
		e.numbered(instruction, e.numberOf(state.Constants[0]))
	case ir.InSlot:
		e.numbered(instruction, state.Slot)
	case ir.NewInstance:
		e.push(state.Parts[0])
		e.program = append(e.program, instruction)
		for i, name := range state.Constants {
			e.numbered('k', e.numberOf(name))
			e.push(state.Parts[i+1])
			e.program = append(e.program, '.')
		}
	default:
		for _, part := range state.Parts {
			e.push(part)
		}
		for _, name := range state.Constants {
			e.numbered('k', e.numberOf(name))
		}
		if state.Form == ir.NewTuple || state.Form == ir.NewZip {
			e.numbered(instruction, len(state.Parts))
		} else {
			e.program = append(e.program, instruction)
		}
	}
	if e.uses[state] > 1 {
		e.numbers[state] = len(e.numbers)
		e.program = append(e.program, '=')
	}
}
