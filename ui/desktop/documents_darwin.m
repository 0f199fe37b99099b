//go:build cgo

#import <AppKit/AppKit.h>
#import <objc/runtime.h>

#include "_cgo_export.h"

static void openURLs(id delegate, SEL selector, id application, NSArray<NSURL *> *urls) {
	for (NSURL *url in urls) {
		if (url.isFileURL) {
			documentArrived((char *)url.fileSystemRepresentation);
		}
	}
}

// GLFW owns the application's delegate and ignores documents, so its class is taught the method.
void listenForDocuments(void) {
	@autoreleasepool {
		class_addMethod(objc_getClass("GLFWApplicationDelegate"), sel_registerName("application:openURLs:"),
		                (IMP)openURLs, "v@:@@");
		// AppKit may note a delegate's methods when it is set, which GLFW has done already.
		id delegate = NSApp.delegate;
		NSApp.delegate = nil;
		NSApp.delegate = delegate;
		// AppKit would otherwise send the command line's words as documents too.
		[NSUserDefaults.standardUserDefaults registerDefaults:@{@"NSTreatUnknownArgumentsAsOpen" : @"NO"}];
	}
}
