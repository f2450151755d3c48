package toolchain

import (
	"bytes"
	"debug/elf"
	"slices"
	"strings"
)

// renameSymbols gives the functions of a linked library other names in its symbol table,
// which is what perf and gdb show. A name can then hold any text, such as a line number, and
// the object that defines the function need not be compiled again when that changes.
//
// The piece that the C compiler sets aside as f.cold keeps that suffix. A library that is
// stripped, or is not 64-bit ELF, is returned as it is.
func renameSymbols(library []byte, names map[string]string) []byte {
	file, err := elf.NewFile(bytes.NewReader(library))
	if err != nil || file.Class != elf.ELFCLASS64 || len(names) == 0 {
		return library
	}
	symbols, err := file.Symbols()
	if err != nil {
		return library
	}
	table := file.SectionByType(elf.SHT_SYMTAB)
	old := file.Sections[table.Link]
	texts := []byte{0}
	for i, symbol := range symbols {
		name := symbol.Name
		if base, _, _ := strings.Cut(name, "."); names[base] != "" {
			if name = names[base]; strings.HasSuffix(symbol.Name, ".cold") {
				name += ".cold"
			}
		}
		// The table's first entry is null, and Symbols leaves it out. An entry starts with the offset of its name.
		file.ByteOrder.PutUint32(library[table.Offset+uint64(i+1)*elf.Sym64Size:], uint32(len(texts)))
		texts = append(append(texts, name...), 0)
	}

	// The new names take the place of the old, and the sections after those move up. None of them is loaded.
	const sectionTableField, sectionHeaderSize, offsetField, sizeField, alignment = 0x28, 64, 24, 32, 64
	size := len(texts)
	growth := (max(0, size-int(old.Size)) + alignment - 1) / alignment * alignment
	texts = append(texts, make([]byte, int(old.Size)+growth-size)...)
	library = slices.Replace(library, int(old.Offset), int(old.Offset+old.Size), texts...)
	shift := func(field []byte) uint64 {
		if offset := file.ByteOrder.Uint64(field); offset > old.Offset {
			file.ByteOrder.PutUint64(field, offset+uint64(growth))
		}
		return file.ByteOrder.Uint64(field)
	}
	headers := library[shift(library[sectionTableField:]):]
	for i := range file.Sections {
		shift(headers[i*sectionHeaderSize+offsetField:])
	}
	file.ByteOrder.PutUint64(headers[table.Link*sectionHeaderSize+sizeField:], uint64(size))
	return library
}
