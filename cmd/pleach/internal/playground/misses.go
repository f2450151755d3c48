package playground

import "github.com/pleach/pleach/transforms"

type miss struct{}

func (e *evaluation) explain(phase *transforms.Phase) error { return nil }
