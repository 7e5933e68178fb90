package program

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

// interpreters lists, by ending, the programs to try when a script names none that is installed.
var interpreters = map[string][]string{
	".py": {"python3", "python", "py"},
	".sh": {"sh"},
	".pl": {"perl"},
	".rb": {"ruby"},
}

func ending(path string) string { return strings.ToLower(filepath.Ext(path)) }

func isStylesheet(path string) bool { return ending(path) == ".xslt" || ending(path) == ".xsl" }

// command returns the command line that runs p.
func (p Program) command() ([]string, error) {
	// An absolute path is neither searched for in PATH nor taken for an option.
	path, err := filepath.Abs(p.Path)
	if err != nil {
		return nil, err
	}
	if _, err := os.Stat(path); errors.Is(err, fs.ErrNotExist) {
		return nil, fs.ErrNotExist
	}
	if isStylesheet(path) {
		return xsltproc(path, p.Args)
	}
	if ending(path) == ".sed" {
		sed, err := find("sed")
		return []string{sed, "-f", path}, err // a sed script has no way to take arguments
	}
	argv, err := interpreter(path)
	if err != nil {
		return nil, err
	}
	argv = append(argv, path)
	for _, arg := range p.Args {
		argv = append(argv, "--"+arg.Key, arg.Value)
	}
	return argv, nil
}

// interpreter returns the words that go before path on the command line.
func interpreter(path string) ([]string, error) {
	candidates, known := interpreters[ending(path)]
	if !known {
		if _, err := exec.LookPath(path); err != nil {
			return nil, errors.New("is not executable: run chmod +x on it")
		}
		return nil, nil
	}
	if argv := shebang(path); argv != nil {
		return argv, nil
	}
	found, err := find(candidates...)
	return []string{found}, err
}

// shebang returns the command on a script's #! line, if that is installed.
func shebang(path string) []string {
	f, err := os.Open(path)
	if err != nil {
		return nil // the interpreter reports it
	}
	defer f.Close()
	line, _ := bufio.NewReader(io.LimitReader(f, 512)).ReadString('\n')
	line, ok := strings.CutPrefix(strings.TrimPrefix(line, "\uFEFF"), "#!")
	argv := strings.Fields(line)
	if len(argv) > 0 && filepath.Base(argv[0]) == "env" {
		if argv = argv[1:]; len(argv) > 0 && argv[0] == "-S" {
			argv = argv[1:]
		}
	}
	if !ok || len(argv) == 0 {
		return nil
	}
	if argv[0], err = exec.LookPath(argv[0]); err != nil || isStoreAlias(argv[0]) {
		return nil
	}
	return argv
}

// isStoreAlias reports whether a program belongs to the Microsoft Store. Windows comes with a python3
// there that only opens the Store, and the Store's real Python has the same path.
func isStoreAlias(path string) bool {
	return strings.Contains(strings.ToLower(filepath.ToSlash(path)), "/microsoft/windowsapps/")
}

func find(names ...string) (string, error) {
	var alias string
	for _, name := range names {
		if path, err := exec.LookPath(name); err == nil && !isStoreAlias(path) {
			return path, nil
		} else if err == nil {
			alias = cmp.Or(alias, path)
		}
	}
	if alias != "" {
		return alias, nil
	}
	return "", fmt.Errorf("needs %s, which is not in PATH: install it (on Debian: apt install %[1]s)", names[0])
}

func xsltproc(path string, args []Arg) ([]string, error) {
	found, err := find("xsltproc")
	argv := []string{found, "--nonet", "--novalid", "--nowrite", "--nomkdir"}
	for _, arg := range args {
		if strings.Contains(arg.Value, `"`) && strings.Contains(arg.Value, "'") {
			// --stringparam refuses a value with both kinds of quote.
			argv = append(argv, "--param", arg.Key, "concat('"+strings.ReplaceAll(arg.Value, "'", `',"'",'`)+"')")
		} else {
			argv = append(argv, "--stringparam", arg.Key, arg.Value)
		}
	}
	return append(argv, path, "-"), err
}
