package cli

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"tokay/app"
	"tokay/model"
	"tokay/model/export"
	"tokay/symbolicate"
)

func newLookupCommand() *cobra.Command {
	var arch string
	var asJSON bool
	var options symbolicate.Options
	cmd := &cobra.Command{
		Use:   "lookup FILE [ADDRESS...]",
		Short: "Name addresses in a binary or symbol file, or positions in a source map",
		Long: `Name addresses in a binary or symbol file, with inlined calls, files and lines.

Addresses are hexadecimal and relative to the library's base. With none given, they are
read from standard input. The innermost frame of each is printed first.

For a source map, give positions in the generated script as LINE:COLUMN, counted from 1.`,
		Example: `  tokay lookup libxul.so 0x3f2a10 0x3f2b44
  tokay lookup XUL --arch arm64 --json < addresses.txt
  tokay lookup dist/app.js.map 8:59691`,
		Args: wantArgs(1, unlimited),
		RunE: func(cmd *cobra.Command, args []string) error {
			if isMapLookup(args) {
				return lookUpPositions(cmd, args, asJSON)
			}
			addresses, err := parseAddresses(args[1:], cmd.InOrStdin())
			if err != nil {
				return err
			}
			locations, problems, err := options.Lookup(cmd.Context(), app.LocalPath(args[0]), arch, addresses)
			if err != nil {
				return err
			}
			for _, problem := range problems {
				warnf(cmd, "%s: %s", args[0], problem)
			}
			return printTo(cmd, func(w *bufio.Writer) error {
				if asJSON {
					return writeLocationsJSON(w, addresses, locations)
				}
				writeLocations(w, addresses, locations)
				return nil
			})
		},
	}
	cmd.Flags().StringVar(&arch, "arch", "", "use the slice `ARCH` of a fat Mach-O, such as arm64")
	cmd.Flags().BoolVar(&asJSON, "json", false, "print one line of JSON for each address")
	registerCacheDir(cmd.Flags(), &options.CacheDir)
	return cmd
}

// maxAddresses stops an endless input before it has filled the memory.
const maxAddresses = 10_000_000

func parseAddresses(words []string, stdin io.Reader) ([]uint64, error) {
	if len(words) > 0 {
		stdin = strings.NewReader(strings.Join(words, " "))
	}
	list := bufio.NewScanner(transform.NewReader(stdin, unicode.BOMOverride(transform.Nop)))
	list.Split(bufio.ScanWords)
	var addresses []uint64
	for list.Scan() {
		address, err := strconv.ParseUint(strings.TrimPrefix(strings.ToLower(list.Text()), "0x"), 16, 64)
		if err != nil {
			return nil, usageErrorf("%.40q is not a hexadecimal address", list.Text())
		}
		if len(addresses) == maxAddresses {
			return nil, usageErrorf("standard input holds over %d addresses", maxAddresses)
		}
		addresses = append(addresses, address)
	}
	switch err := list.Err(); {
	case errors.Is(err, bufio.ErrTooLong):
		return nil, usageErrorf("standard input is not a list of addresses")
	case err != nil:
		return nil, &app.FileError{Name: "standard input", Err: err}
	}
	return addresses, nil
}

func writeLocations(w *bufio.Writer, addresses []uint64, locations []model.Location) {
	for i, location := range locations {
		label := fmt.Sprintf("%#x", addresses[i])
		if len(location.Calls) == 0 {
			fmt.Fprintf(w, "%s  %s (no name)\n", label, location.Placeholder())
		}
		for depth, call := range slices.Backward(location.Calls) {
			fmt.Fprintf(w, "%s  %s", label, export.Printable(call.Name))
			if call.File != "" {
				fmt.Fprintf(w, "  %s:%d", export.Printable(call.File), call.Line)
			}
			if depth > 0 {
				fmt.Fprint(w, "  (inlined)")
			}
			fmt.Fprintln(w)
			label = strings.Repeat(" ", len(label))
		}
	}
}

func writeLocationsJSON(w *bufio.Writer, addresses []uint64, locations []model.Location) error {
	var line []byte
	for i, location := range locations {
		line = fmt.Appendf(line[:0], `{"address":"%#x","frames":[`, addresses[i])
		for depth, call := range slices.Backward(location.Calls) {
			line = appendQuoted(append(line, `{"function":`...), call.Name)
			line = appendQuoted(append(line, `,"file":`...), call.File)
			line = strconv.AppendInt(append(line, `,"line":`...), int64(call.Line), 10)
			line = append(line, '}')
			if depth > 0 {
				line = append(line, ',')
			}
		}
		line = append(line, "]}\n"...)
		if _, err := w.Write(line); err != nil {
			return err
		}
	}
	return nil
}
