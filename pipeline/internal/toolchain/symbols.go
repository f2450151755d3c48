package toolchain

import (
	"bytes"
	"debug/elf"
	"encoding/binary"
	"slices"
	"strings"
)

// renameSymbols gives the functions of a linked library other names in its symbol table,
// which is what perf and gdb show. A name can then hold any text, such as a line number, and
// the object that defines the function need not be compiled again when that changes. The
// piece that the C compiler sets aside as f.cold keeps that suffix.
//
// It also drops the symbols of variables, of which there is one for each inline cache. A
// library that is stripped, or is not 64-bit ELF, is returned as it is.
func renameSymbols(library []byte, names map[string]string) []byte {
	file, err := elf.NewFile(bytes.NewReader(library))
	if err != nil || file.Class != elf.ELFCLASS64 {
		return library
	}
	symbols, err := file.Symbols()
	table := slices.IndexFunc(file.Sections, func(s *elf.Section) bool { return s.Type == elf.SHT_SYMTAB })
	// Relocations that a flag such as --emit-relocs has kept refer to symbols by their numbers.
	if err != nil || slices.ContainsFunc(file.Sections, func(s *elf.Section) bool { return int(s.Link) == table }) {
		return library
	}
	entries, texts, locals := []elf.Sym64{{}}, []byte{0}, 1
	for _, symbol := range symbols {
		if elf.ST_TYPE(symbol.Info) != elf.STT_FUNC || symbol.Section == elf.SHN_UNDEF {
			continue
		}
		name := symbol.Name
		if base, _, _ := strings.Cut(name, "."); names[base] != "" {
			if name = names[base]; strings.HasSuffix(symbol.Name, ".cold") {
				name += ".cold"
			}
		}
		entries = append(entries, elf.Sym64{
			Name: uint32(len(texts)), Info: symbol.Info, Other: symbol.Other, Shndx: uint16(symbol.Section), Value: symbol.Value, Size: symbol.Size,
		})
		if texts = append(append(texts, name...), 0); elf.ST_BIND(symbol.Info) == elf.STB_LOCAL {
			locals++
		}
	}

	// Both tables are among the sections that are not loaded, which come last. Those are written
	// anew from the first of the two, and the section headers after them.
	var header elf.Header64
	sections := make([]elf.Section64, len(file.Sections))
	if _, err := binary.Decode(library, file.ByteOrder, &header); err != nil {
		return library
	}
	if _, err := binary.Decode(library[header.Shoff:], file.ByteOrder, sections); err != nil {
		return library
	}
	contents := map[int][]byte{int(sections[table].Link): texts}
	contents[table], _ = binary.Append(nil, file.ByteOrder, entries)
	sections[table].Info = uint32(locals)
	end := min(sections[table].Off, sections[sections[table].Link].Off)
	if slices.ContainsFunc(file.Progs, func(p *elf.Prog) bool { return p.Off+p.Filesz > end }) {
		return library
	}
	result := slices.Clone(library[:end])
	align := func() uint64 {
		result = append(result, make([]byte, -len(result)&7)...)
		return uint64(len(result))
	}
	for i := range sections {
		if s := &sections[i]; s.Off >= end && elf.SectionType(s.Type) != elf.SHT_NOBITS {
			if contents[i] == nil {
				contents[i] = library[s.Off : s.Off+s.Size]
			}
			s.Off, s.Size = align(), uint64(len(contents[i]))
			result = append(result, contents[i]...)
		}
	}
	header.Shoff = align()
	result, _ = binary.Append(result, file.ByteOrder, sections)
	_, _ = binary.Encode(result, file.ByteOrder, header)
	return result
}
