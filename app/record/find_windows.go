package record

import "golang.org/x/sys/windows/registry"

// appPath is the key in which Firefox's installer notes the program, whichever folder the user chose.
var appPath = `Software\Microsoft\Windows\CurrentVersion\App Paths\firefox.exe`

// registeredPrograms lists the Firefox that was last installed for this user, and then the one for all users.
func registeredPrograms() []string {
	var programs []string
	for _, root := range []registry.Key{registry.CURRENT_USER, registry.LOCAL_MACHINE} {
		key, err := registry.OpenKey(root, appPath, registry.QUERY_VALUE)
		if err != nil {
			continue
		}
		program, _, err := key.GetStringValue("")
		key.Close()
		if err == nil {
			programs = append(programs, program)
		}
	}
	return programs
}
