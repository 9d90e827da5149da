// Package appfolder reads the files that are beside an app.yaml, for app_file: bindings.
package appfolder
