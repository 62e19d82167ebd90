// What agentlight needs of macOS and GNUstep lacks. A method named mac_X answers X for
// agentlight alone, so that GNUstep's own stays as it is.
//
// Tests read ~/standin.log, and steer by files: ~/click clicks the newest notification,
// ~/allow and ~/refuse settle the permission, ~/ponder leaves its question unanswered,
// and ~/crash makes the notification centre throw.
#import <AppKit/AppKit.h>
#include <objc/message.h>
#include <objc/runtime.h>
#include <signal.h>
#include <sys/syscall.h>
#include <unistd.h>

static NSString *inHome(NSString *name) { return [NSString stringWithFormat:@"%s/%@", getenv("HOME"), name]; }
static BOOL asked(NSString *name) { return access([inHome(name) UTF8String], F_OK) == 0; }

static void note(NSString *line) {
	FILE *log = fopen([inHome(@"standin.log") UTF8String], "a");
	fprintf(log, "%s\n", [line UTF8String]);
	fclose(log);
}

#pragma mark The runtime

void standin_unused(void) { abort(); }

// The GNU headers have this one only inline.
Class standin_class(id object) __asm__("object_getClass");
Class standin_class(id object) { return object ? object->class_pointer : Nil; }

static SEL forMac(id object, SEL selector) {
	char name[256];
	snprintf(name, sizeof name, "mac_%s", sel_getName(selector));
	SEL own = sel_registerName(name);
	return class_respondsToSelector(object->class_pointer, own) ? own : selector;
}

// GNUstep installs signal handlers that cannot run on a goroutine's stack.
static struct sigaction goHandlers[32];
__attribute__((constructor)) static void rememberHandlers(void) {
	for (int n = 1; n < 32; n++) sigaction(n, NULL, &goHandlers[n]);
}

IMP standin_method(id object, SEL selector) {
	BOOL onMain = syscall(SYS_gettid) == getpid();
	if (onMain) [NSThread currentThread], [NSTask class];
	else GSRegisterCurrentThread();
	for (int n = 1; n < 32; n++) sigaction(n, &goHandlers[n], NULL);
	for (Class c = object->class_pointer; c && !onMain && !class_isMetaClass(c); c = class_getSuperclass(c))
		if (strcmp(class_getName(c), "NSResponder") == 0) note([NSString stringWithFormat:@"fault: %s off the main thread", sel_getName(selector)]);
	return objc_msg_lookup(object, forMac(object, selector));
}

@implementation NSObject (StandIn)
- (BOOL)mac_respondsToSelector:(SEL)selector {
	BOOL responds = class_respondsToSelector(standin_class(self), forMac(self, selector));
	if (!responds) note([NSString stringWithFormat:@"fault: %s has no %s", object_getClassName(self), sel_getName(selector)]);
	return responds;
}
@end

// A block as Apple lays it out. purego's have no flags of ours, so the reserved field counts the users.
typedef struct Block {
	void *isa;
	int flags, users;
	void (*call)(struct Block *, ...);
	struct { unsigned long reserved, size; void *copy; void (*dispose)(struct Block *); } *about;
} Block;

void *standin_copy(Block *block) __asm__("_Block_copy");
void *standin_copy(Block *block) {
	if (block->users == 0) block = memcpy(malloc(sizeof *block), block, sizeof *block);
	__atomic_add_fetch(&block->users, 1, __ATOMIC_SEQ_CST);
	return block;
}

void standin_release(Block *block) __asm__("_Block_release");
void standin_release(Block *block) {
	if (__atomic_sub_fetch(&block->users, 1, __ATOMIC_SEQ_CST) > 0) return;
	block->about->dispose(block);
	free(block);
}

// Later calls a block with one argument on the main thread.
@interface Later : NSObject { Block *block; id argument; } @end
@implementation Later
+ (void)call:(Block *)block with:(id)argument {
	Later *later = [[self new] autorelease];
	later->block = standin_copy(block), later->argument = [argument retain];
	[later performSelectorOnMainThread:@selector(now) withObject:nil waitUntilDone:NO];
}
+ (void)addOperationWithBlock:(Block *)block { [self call:block with:nil]; }
- (void)now { block->call(block, argument, nil); standin_release(block); [argument release]; }
@end

@implementation NSOperationQueue (StandIn)
+ (id)mac_mainQueue { return [Later class]; }
@end

#pragma mark Windows

static BOOL actionsOff;
@interface CATransaction : NSObject @end
@implementation CATransaction
+ (void)begin {}
+ (void)setDisableActions:(BOOL)off { actionsOff = off; }
+ (void)commit { actionsOff = NO; }
@end

@interface CALayer : NSObject @end
@implementation CALayer
+ (id)layer { static id only; return only ?: (only = [self new]); }
- (void)setContents:(NSImageRep *)picture {
	if ([picture pixelsWide] == 0) note(@"fault: an empty picture");
	if (!actionsOff) note(@"fault: a picture that fades in");
}
@end

@implementation NSBitmapImageRep (StandIn)
- (id)mac_CGImage { return self; }
@end

@implementation NSView (StandIn)
- (void)mac_setLayer:(id)layer {}
- (void)mac_setWantsLayer:(BOOL)wants {}
- (id)mac_layer { return [CALayer layer]; }
- (void)mac_addTrackingArea:(id)area {}
@end

typedef struct { double top, left, bottom, right; } EdgeInsets;
@implementation NSScreen (StandIn)
- (EdgeInsets)mac_safeAreaInsets { return (EdgeInsets){.top = 38}; }
@end

@implementation NSApplication (StandIn)
- (BOOL)mac_setActivationPolicy:(long)policy { return YES; }
- (NSArray *)_openFiles { return nil; } // GNUstep takes the arguments for documents
@end

#pragma mark Applications

// Mac is the workspace, its notification centre, its only application, and our bundle.
@interface Mac : NSObject @end
@implementation Mac
+ (id)frontmostApplication { return self; }
+ (NSArray *)runningApplications { return [NSArray arrayWithObject:self]; }
+ (int)processIdentifier { return 1; }
+ (long)activationPolicy { return 0; }
+ (NSString *)bundleIdentifier { return @"agentlight.tray"; }
+ (NSString *)bundlePath { return @"/Applications/agentlight.app"; }
+ (BOOL)accessibilityDisplayShouldReduceMotion { return YES; }
+ (id)notificationCenter { return self; }
+ (id)addObserverForName:(NSString *)name object:(id)object queue:(id)queue usingBlock:(Block *)block {
	note([@"observe " stringByAppendingString:name]);
	block->call(block, nil);
	return [[NSObject new] autorelease];
}
+ (void)removeObserver:(id)observer {}
@end

@implementation NSWorkspace (StandIn)
+ (id)mac_sharedWorkspace { return [Mac class]; }
@end

@implementation NSBundle (StandIn)
+ (id)mac_mainBundle { return [Mac class]; }
@end

#pragma mark Notifications

@interface UNMutableNotificationContent : NSObject { @public NSString *title; } @end
@implementation UNMutableNotificationContent
- (void)setTitle:(NSString *)text { ASSIGN(title, text); }
- (void)setBody:(NSString *)text {}
- (void)setSound:(id)sound {}
@end

@interface UNNotificationSound : NSObject @end
@implementation UNNotificationSound
+ (id)defaultSound { return self; }
@end

// A request is also its notification, and the response to that.
@interface UNNotificationRequest : NSObject { @public NSString *identifier, *title; } @end
@implementation UNNotificationRequest
+ (id)requestWithIdentifier:(NSString *)name content:(UNMutableNotificationContent *)content trigger:(id)trigger {
	UNNotificationRequest *request = [[self new] autorelease];
	request->identifier = [name copy], request->title = [content->title copy];
	return request;
}
- (NSString *)identifier { return identifier; }
- (id)request { return self; }
- (id)notification { return self; }
@end

static NSMutableDictionary *delivered;
static UNNotificationRequest *newest;
static id delegate;

static void noteHandled(Block *block, ...) { note(@"handled"); }

@interface UNUserNotificationCenter : NSObject @end
@implementation UNUserNotificationCenter
+ (id)currentNotificationCenter {
	if (asked(@"crash")) abort();
	delivered = [NSMutableDictionary new];
	[NSTimer scheduledTimerWithTimeInterval:0.05 target:self selector:@selector(lookForClick:) userInfo:nil repeats:YES];
	return self;
}
+ (void)lookForClick:(NSTimer *)timer {
	if (!newest || unlink([inHome(@"click") UTF8String]) != 0) return;
	SEL selector = sel_registerName("userNotificationCenter:didReceiveNotificationResponse:withCompletionHandler:");
	((void (*)(id, SEL, id, id, Block *))objc_msg_lookup(delegate, selector))(delegate, selector, self, newest, &(Block){.call = noteHandled});
}
+ (void)setDelegate:(id)object { delegate = object; }
+ (long)authorizationStatus { return asked(@"refuse") ? 1 : asked(@"allow") ? 2 : 0; }
+ (void)getNotificationSettingsWithCompletionHandler:(Block *)handler { [Later call:handler with:self]; }
+ (void)requestAuthorizationWithOptions:(unsigned long)options completionHandler:(Block *)handler {
	note(@"ask");
	if (asked(@"ponder")) return;
	fclose(fopen([inHome(@"allow") UTF8String], "w"));
	[Later call:handler with:nil];
}
+ (void)addNotificationRequest:(UNNotificationRequest *)request withCompletionHandler:(Block *)handler {
	[delivered setObject:request forKey:request->identifier];
	newest = [request retain];
	note([@"post " stringByAppendingString:request->title]);
	[Later call:handler with:nil];
}
+ (void)removePendingNotificationRequestsWithIdentifiers:(NSArray *)names {}
+ (void)removeDeliveredNotificationsWithIdentifiers:(NSArray *)names {
	UNNotificationRequest *request = [delivered objectForKey:[names firstObject]];
	if (request) note([@"remove " stringByAppendingString:request->title]);
	[delivered removeObjectsForKeys:names];
}
+ (void)getDeliveredNotificationsWithCompletionHandler:(Block *)handler { [Later call:handler with:[delivered allValues]]; }
@end
