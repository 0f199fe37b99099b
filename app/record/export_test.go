package record

// FindInstalled serves the test that imports the commands, and so cannot be in this package.
var FindInstalled = findInstalled
