package site

import "github.com/vesper-planet/vesper/splice/internal/htmltmpl"

func (r *rendering) Venus() (htmltmpl.Vars, error) { return nil, nil }
