var
    Document: XmlDocument; // error: The type XmlDocument is not supported
    Builder: DotNet StringBuilder; // error: The type DotNet is not supported
    Card: Page "Customer Card"; // error: The type Page is not supported
    Stream: InStream;
    Name: Text;
begin
    Message('never');
    Page.Run(21); // error: Page.Run is not supported
    DownloadFromStream(Stream, '', '', '', Name); // error: it needs the file system
    Name := Format(Action::OK); // error: The type Action is not supported
end;
