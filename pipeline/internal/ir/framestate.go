package ir

// FrameState describes a transfer from one version of a function to another: a
// deoptimisation, which leaves a typed version for the general one, or the
// on-stack replacement that comes back at the head of a loop.
type FrameState struct {
	// Point numbers the block of the other version that goes on.
	Point int
	// Locals has the variables whose slots do not hold their values.
	Locals []LocalState
	// Temps has the live temporaries, in the order in which the other version receives them.
	Temps []*ValueState
	// Unwinds says that nothing goes on: the call fails with the pending exception.
	Unwinds bool

	carried []Value
}

// LocalState says what a deoptimisation stores in a slot.
type LocalState struct {
	Slot  int
	Value *ValueState
	// Bound, if set, is a Bool that is false where the variable has no value.
	Bound Value
}

// ValueState says how to materialise one value from what a typed version holds.
// A state that is named twice stands for one object.
type ValueState struct {
	Form Form
	// Parts are made first, and Words are the unboxed values that the form takes.
	Parts []*ValueState
	Words []Value
	// Slot is for InSlot.
	Slot int
	// Constants has the one of AsConstant, or the names that a form takes.
	Constants []*Constant
}

// Form is a way of making a value. The comments give its parts, and then its words.
type Form uint8

// The forms.
const (
	AsWord     Form = iota // the value itself; an object comes with a reference
	AsBorrowed             // an object without one
	AsNull
	AsConstant
	InSlot // what a slot holds, which may be null

	// Each of these has one part, its box. Only if that is null is a new one made.
	BoxedBool
	BoxedInt
	BoxedFloat
	BoxedMixed      // a double, and whether it stands for an int
	BoxedChar       // a code point
	BoxedNumPyInt   // a word, and the number of its type
	BoxedNumPyFloat // a double, and the same

	NewTuple            // the items
	NewInstance         // the class, then an attribute for each name
	NewRange            // start, stop, step
	NewRangeIterator    // next, stop, step
	NewSequenceIterator // the sequence; the next index
	NewReversedIterator // the same
	NewKeyIterator      // the dict; the next position, the items left, the size at the start
	NewValueIterator    // the same
	NewItemIterator     // the same
	NewEnumerate        // the iterator; the next count
	NewZip              // the iterators
	NewWideInt          // the low and the high word
	NewComplex          // the real and the imaginary part
	NewDictView         // the dict, whose method has the name
	NativeMethod        // an object, whose type has a method of the name
	NewRow              // an array; an index
)

// FirstCarriedWord is where the values of a transfer start among the frame's
// words. Those before count the turns of loops, which decide when typed code is tried again.
const FirstCarriedWord = 4

// Carried lists the values that the transfer reads, in the order in which the
// states use them. Call [FrameState.Changed] after changing a state.
func (s *FrameState) Carried() []Value {
	if s.carried == nil {
		s.carried = []Value{}
		seen := map[*ValueState]bool{}
		for _, local := range s.Locals {
			if s.carried = local.Value.appendWords(s.carried, seen); local.Bound != NoValue {
				s.carried = append(s.carried, local.Bound)
			}
		}
		for _, temp := range s.Temps {
			s.carried = temp.appendWords(s.carried, seen)
		}
	}
	return s.carried
}

// Changed notes that a state now has other words.
func (s *FrameState) Changed() { s.carried = nil }

// AllWords lists the words of a state's parts, and then its own.
func (v *ValueState) AllWords() []Value { return v.appendWords(nil, map[*ValueState]bool{}) }

func (v *ValueState) appendWords(words []Value, seen map[*ValueState]bool) []Value {
	if seen[v] {
		return words
	}
	seen[v] = true
	for _, part := range v.Parts {
		words = part.appendWords(words, seen)
	}
	return append(words, v.Words...)
}
