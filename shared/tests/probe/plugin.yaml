name: a-probe
version: "1.0.0"
description: Looks at the other plugins from inside a gateway. Its name makes it load first.
