// Package profile records how a program really runs, keeps that in a text file, and turns
// it into hints for the compiler.
//
// # Recording
//
// The program runs interpreted, with a small extension module, the recorder, loaded into
// each of its processes (see the folder recorder). That counts calls and lines exactly,
// and samples the types of variables, attributes, results and expressions. [Recording.Fold]
// then adds up the processes' counters. It scales each sample to the number of times that
// its line ran, so the result does not depend on how threads and workers shared the work.
//
// # The file
//
// For this module, shop.cart,
//
//	def total(items):
//	    return sum(item.price for item in items)
//
// a profile has:
//
//	module shop.cart
//	attribute Item.price 40 float
//	function total 5c1f09e2 10
//	  arguments 10 list[shop.cart:Item]
//	  result 10 float
//	  runs 0 60
//	  site 4 40 float
//	  variable item 40 shop.cart:Item
//
// A function is named by its qualified name and its shape, a checksum of its syntax tree.
// A site is the number of a node in that tree, in preorder. Neither changes with comments,
// layout or edits elsewhere. [File.Hints] passes over a function whose shape has changed,
// so an edit spoils only that function's entries.
package profile
