// Package hints holds what is likely to be true of a program: the types of its
// values, the callees of its calls and how often its functions run.
package hints
