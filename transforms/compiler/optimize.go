package compiler

import "github.com/pleach/pleach/transforms"

func optimizeRules(minor int) []transforms.Rule { return nil }
