// Package project knows a Python project as files: which of them are modules, what
// those import, and which files a build has written and may therefore touch.
//
// # Finding modules
//
// [Find] walks the files and folders that a user names, as an import would, and gives
// each file a dotted name and a place in the output. With the output folder out,
//
//	src/shop/__init__.py   the module shop        out/shop/__init__.SUFFIX, and a copy
//	src/shop/cart.py       the module shop.cart   out/shop/cart.SUFFIX, and a copy
//	src/shop/prices.csv    a plain file           out/shop/prices.csv
//	src/shop/signing.key   ignored by git         nowhere
//
// Without an output folder each extension module goes beside its source, and nothing
// is copied. [Reach] finds modules the other way: it starts at a program's entry, and
// follows import statements breadth first through the project's folder.
//
// # What a build owns
//
// A build must update and remove its earlier outputs, and must never touch anything
// else, so it keeps a record of them: a file named [RecordName] in the output folder,
// or in the top folder of a package that is built in place. An entry gives a file's
// path, its checksum and its source. [Layout.Install] compares three things, the files
// that are wanted, the record and the disk:
//
//	wanted   on disk                        so it
//	yes      missing, or as recorded        writes the file
//	yes      something else                 refuses, before anything is written
//	no       as recorded, and in scope      removes the file
//	no       something else                 forgets the entry
//
// Several builds may share an output folder, so "in scope" means that this build would
// have made the file if its source were still there and not excluded.
//
// Before the first file changes, the record is saved with both the old and the new
// checksums. A build that is killed half way therefore leaves only files that the next
// one knows. An extension module also carries [Mark], so it is known even after strip
// has changed it, or if the record is lost.
package project
