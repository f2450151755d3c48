package golang

import (
	"sort"
	"strings"
)

// sourceText is some code, and where its comments are.
type sourceText struct {
	source   string
	comments []span
}

func (t sourceText) slice(s span) string { return t.source[s.start:s.end] }

func (t sourceText) firstCommentFrom(offset int32) int {
	return sort.Search(len(t.comments), func(i int) bool { return t.comments[i].start >= offset })
}

// textBefore returns the source before an offset, up to the last that is not white space.
func (t sourceText) textBefore(offset int32) string {
	return strings.TrimRight(t.source[:min(int(offset), len(t.source))], " \t\r\n")
}

// breaksBefore counts the line breaks in the white space before an offset.
func (t sourceText) breaksBefore(offset int32) int {
	if offset < 0 || int(offset) > len(t.source) {
		return 0
	}
	return strings.Count(t.source[len(t.textBefore(offset)):offset], "\n")
}

func (t sourceText) lineStart(offset int32) int32 {
	return int32(strings.LastIndexByte(t.source[:offset], '\n') + 1)
}

func (t sourceText) followsComment(offset int32) bool {
	i := t.firstCommentFrom(offset) - 1
	return i >= 0 && int(t.comments[i].end) >= len(t.textBefore(offset))
}

// leadStart returns the start of the comments that come directly before an offset.
func (t sourceText) leadStart(offset int32) int32 {
	for t.followsComment(offset) {
		offset = t.comments[t.firstCommentFrom(offset)-1].start
	}
	return offset
}

// codeFrom returns the first offset from one on that is neither white space nor in a comment.
func (t sourceText) codeFrom(offset int32) int32 {
	for i := t.firstCommentFrom(offset); ; i++ {
		offset = int32(len(t.source) - len(strings.TrimLeft(t.source[offset:], " \t\r\n")))
		if i == len(t.comments) || t.comments[i].start != offset {
			return offset
		}
		offset = t.comments[i].end
	}
}

// commentLength measures the comment that a text starts with, since go/ast drops its carriage returns.
func commentLength(text string) int {
	if strings.HasPrefix(text, "/*") {
		return len("/**/") + strings.Index(text[2:], "*/")
	}
	line, _, _ := strings.Cut(text, "\n")
	return len(strings.TrimSuffix(line, "\r"))
}
