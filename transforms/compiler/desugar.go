package compiler

import "github.com/pleach/pleach/transforms"

func desugarRules(minor int) []transforms.Rule { return nil }
