package files

import (
	"bytes"
	"fmt"
	"io"
	"os"
)

// maxSize is the most that is read of any file.
const maxSize = 256 << 20

var errTooLarge = fmt.Errorf("the file is larger than the limit of %d MiB", maxSize>>20)

// Read returns a file's bytes. The path [Stdin] reads stdin.
func Read(path string, stdin io.Reader) ([]byte, error) {
	data, err := read(path, stdin)
	if err != nil {
		return nil, Describe(path, err)
	}
	return data, nil
}

func read(path string, source io.Reader) ([]byte, error) {
	var size int64
	if path != Stdin || source == nil {
		file, err := os.Open(path)
		if err != nil {
			return nil, err
		}
		defer file.Close()
		if info, err := file.Stat(); err == nil {
			size = info.Size()
		}
		source = file
	}
	if size > maxSize {
		return nil, errTooLarge
	}
	buffer := bytes.NewBuffer(make([]byte, 0, size+bytes.MinRead))
	_, err := buffer.ReadFrom(io.LimitReader(source, maxSize+1))
	if buffer.Len() > maxSize {
		return nil, errTooLarge
	}
	return buffer.Bytes(), err
}
