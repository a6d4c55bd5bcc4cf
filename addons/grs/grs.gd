extends GrsSystem
## The [code]GRS[/code] autoload. [GrsSystem] describes its members.
