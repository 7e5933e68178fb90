//go:build !unix

package fetch

func openFiles() int { return plentyOfFiles }
